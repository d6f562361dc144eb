package io.batchgate.cli;

import static io.batchgate.gateway.ledger.model.Receipt.State.DONE;
import static io.batchgate.gateway.testing.Samples.PATH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.loader.spi.Database;
import io.batchgate.loader.testing.Postgres;
import io.batchgate.transfer.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A gateway that freezes in the middle of its work, and wakes after another has taken that over. */
class TakeoverTest extends GatewayTest {
    private static final String DELIVERED = PATH.replace("ACCOUNT", "IMAGE").replace("EDW", "CRM");

    private static final String UNCORRECTED = DELIVERED.replace("20190620", "20190619");

    @Test
    void itsLoadDeliveryAndUploadGoOnElsewhereAndItsWakingHarmsNone() throws Exception {
        Database warehouse = Postgres.shared().newDatabase();
        Path partner = Files.createDirectory(folder.resolve("partner"));
        home.ledger(Postgres.shared().newDatabase(), home.home().data())
                .warehouse(warehouse)
                .endpoint("partner", "url: '" + partner.toUri() + "', bandwidth: 256KiB/s")
                .system("CRM", "deliver: { endpoint: partner }")
                .feed("image", "source: CBS\nname: IMAGE\ntargets: { CRM: {} }")
                .feed("account", Samples.LOADED)
                .execute("create table account (id text, balance decimal(18,2), etl_date date, etl_load_id bigint)");

        try (ServeProcess frozen = ServeProcess.start(home);
                Client client = Client.withKey(frozen.sftpPort(), "CBS", home.key("CBS"));
                Connection blocker = DriverManager.getConnection(warehouse.url(), warehouse.user(), null);
                Statement statement = blocker.createStatement()) {
            // The load gets its own locks, and then waits for the table.
            blocker.setAutoCommit(false);
            statement.execute("lock table account in share mode");
            client.drop(DELIVERED, "old ".repeat(200_000));
            client.drop(UNCORRECTED, "kept".repeat(200_000));
            client.drop(PATH, "a|1\n");
            client.write(client.create(Samples.path(19)), 0, "cut|");
            home.awaitStep(DELIVERED, "running");
            home.awaitStep(UNCORRECTED, "running");
            await().until(() -> home.query("select count(*) from pg_locks where not granted")
                    .equals(List.of("1")));
            signal(frozen, "STOP");
            blocker.rollback();

            source = gateway.start().login("CBS");
            source.drop(DELIVERED, "new");
            home.expect(PATH, DONE);
            source.drop(PATH, "a|2\n");
            home.expect(PATH, DONE);
            home.expect(DELIVERED, DONE);
            home.expect(UNCORRECTED, DONE);
            home.awaitReceipt(
                    Samples.path(19),
                    receipt -> String.valueOf(receipt.message()).contains("interrupted after 4 bytes"));

            // A stop waits for all that the woken gateway still thinks it has to do.
            client.close();
            signal(frozen, "CONT");
            await().until(() -> gateway.consoleService().health().gateways().size() == 2);
            signal(frozen, "TERM");
            frozen.process().waitFor();
        }
        assertThat(home.query("select balance from account")).containsExactly("2.00");
        assertThat(home.query("select version from etl_load_log order by load_id"))
                .containsExactly("1", "2");
        assertThat(partner.resolve(DELIVERED)).hasContent("new");
        assertThat(home.attempts(UNCORRECTED)).singleElement().asString().contains("new temporary name");
        assertThat(partner.resolve(UNCORRECTED)).hasContent("kept".repeat(200_000));
        assertThat(partner.resolve(DELIVERED + ".ok")).content().contains("version=2");
        assertThat(List.of(home.receipt(PATH).state(), home.receipt(DELIVERED).state()))
                .containsOnly(DONE);
    }

    private static void signal(ServeProcess gateway, String name) throws Exception {
        Run.successfully(
                "",
                List.of(
                        Programs.require("sh").toString(),
                        "-c",
                        "kill -" + name + " " + gateway.process().pid()));
    }
}
