package io.batchgate.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.lake.testing.Spark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** Checking UTF-8 rows and committing them to Iceberg, beside a warm local Spark that only parses them. */
final class SparkRace {
    private static final int ROWS = Integer.getInteger("rows", 10_000_000);

    private SparkRace() {}

    /** The gateway's time runs from the control file, sent on an open connection, to the receipt that says done. */
    static void run(Rig rig) throws Exception {
        Path file = Transactions.write(rig.folder(), ROWS, UTF_8);
        Path lake = rig.folder();
        String catalog = "jdbc:sqlite:" + lake.resolve("catalog.db");
        TestHome home = new TestHome(rig.folder())
                .warehouse("{ url: 'iceberg:%s', location: '%s' }".formatted(catalog, lake))
                .feed("account", Transactions.feed(UTF_8, true).replace("table: account", "table: ods.account"));
        Rig.Sftp gateway = rig.serve(home, "-Xmx256m");
        AtomicInteger day = new AtomicInteger();
        try (Spark spark = Spark.start(rig.folder(), List.of("-Xmx4g"), "");
                Client client = Client.withKey(gateway.port(), gateway.login(), gateway.key())) {
            String columns = Transactions.columns("%s %s")
                    .replaceAll("varchar\\(\\d+\\)", "string")
                    .replace("timestamp", "timestamp_ntz");
            spark.attach("batchgate", catalog, lake.toString());
            spark.sql(
                    "create table batchgate.ods.peer (%s, etl_date date, etl_load_id bigint) using iceberg partitioned by (etl_date)"
                            .formatted(columns));
            spark.sql(
                    "create temporary view sent (%s) using csv options (path '%s', sep '|', mode 'FAILFAST', timestampNTZFormat 'yyyy-MM-dd HH:mm:ss')"
                            .formatted(columns, file));
            Race.Runner byGateway = () -> {
                String path = Rig.path(day.incrementAndGet());
                gateway.putAndRename(file, path);
                return Race.time(() -> {
                    client.put(path + ".ok", "bytes=" + Files.size(file));
                    home.expect(path, Receipt.State.DONE);
                });
            };
            // With one date, a shuffle by partition would leave all the writing to one core.
            spark.sql("alter table batchgate.ods.peer set tblproperties ('write.distribution-mode' = 'none')");
            Race.Runner bySpark = () -> Race.time(
                    () -> spark.sql("insert into batchgate.ods.peer select *, date_from_unix_date(%1$s), %1$s from sent"
                            .formatted(day.get())));
            Race.run(
                    String.format(Locale.ROOT, "%,d rows checked and in Iceberg, heap 256 MiB", ROWS),
                    "Spark",
                    byGateway,
                    bySpark);
            String totals = "select count(*), string(sum(amount)) from batchgate.ods.";
            assertThat(spark.sql(totals + "account"))
                    .isEqualTo(spark.sql(totals + "peer"))
                    .singleElement()
                    .asString()
                    .startsWith((long) day.get() * ROWS + "|");
        }
    }
}
