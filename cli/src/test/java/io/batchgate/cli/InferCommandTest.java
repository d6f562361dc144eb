package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.testing.TestHome;
import io.batchgate.loader.spi.Database;
import io.batchgate.loader.testing.Postgres;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InferCommandTest {
    @TempDir
    Path folder;

    @Test
    void aSamplesDraftPassesBothChecks() throws IOException {
        Path sample = Files.createDirectories(folder.resolve("CRM/20190630/CBS"))
                .resolve("CRM_FEE_20190630_ADD_M_001.txt.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(sample))) {
            out.write("no\tFee: \"${NET}\" #1\n007\t1.234,50\n008\t\\N\n".getBytes(UTF_8));
        }
        String yaml = run("infer", sample.toString()).out(0);
        assertThat(yaml).contains("source: CRM\n", "name: FEE\n", "frequency: M\n", "batches: true", "  CBS: {}\n");

        new TestHome(folder).feed("fee", yaml).write();
        run("check-config").out(0);
        assertThat(run("check", sample.toString(), "--feed", "fee", "--rows").out(0))
                .contains("\"007\"", "1234.50", "null");
    }

    @Test
    void anEmptyFeedFileDoesNotStopIt() throws IOException {
        new TestHome(folder).feed("new", "").write();
        Path sample = Files.writeString(folder.resolve("my sample.csv"), "a,1\n");
        assertThat(run("infer", sample.toString()).out(0)).contains("source: CBS", "name: MY-SAMPLE", "EDW: {}");
    }

    @Test
    void explainsWhatItCannotDo() throws IOException {
        String latin = Files.write(folder.resolve("latin.txt"), new byte[] {'a', '|', (byte) 0xE9, '\n'})
                .toString();
        assertThat(run("infer", latin).err(1)).contains("--encoding");
        assertThat(run("infer", latin, "--encoding", "nope").err(2)).contains("not known");
        assertThat(run("infer", latin, "--encoding", "latin1").out(0)).contains("ISO-8859-1");
        assertThat(run("infer", Files.writeString(folder.resolve("a.gz"), "a|1").toString())
                        .err(1))
                .contains("gzip");
        assertThat(run("infer").err(2)).contains("--table");
    }

    @Test
    void draftsDuckDbTables() throws Exception {
        new TestHome(folder).write();
        draftsTables(DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("warehouse.duckdb")), "text");
    }

    @Test
    void draftsPostgresTables() throws Exception {
        try (Postgres postgres = Postgres.start()) {
            Database database = postgres.database();
            new TestHome(folder).warehouse(database).write();
            draftsTables(
                    DriverManager.getConnection(database.url(), database.user(), database.password()), "varchar(32)");
        }
    }

    private void draftsTables(Connection connection, String accountType) throws SQLException {
        try (connection;
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    create table deposit (account varchar(32), balance decimal(18,2) not null, rate double precision,
                        etl_date date, etl_load_id bigint, primary key (account, etl_date));
                    create schema ods;
                    create table ods.loan (opened timestamp)""");
        }
        assertThat(run("infer", "--database", "warehouse", "--table", "deposit", "ods.loan")
                        .out(0))
                .contains(
                        "# feeds/deposit.yaml\n",
                        "---\n# feeds/ods-loan.yaml\n",
                        "{ name: account, type: " + accountType + ", key: true }",
                        "{ name: balance, type: \"decimal(18,2)\", required: true }",
                        "{ name: rate, type: text }  # ",
                        "{ name: opened, type: timestamp }\n")
                .doesNotContain("etl_");
        String[] writing = {
            "infer", "--database", "warehouse", "--table", "deposit", "ods.loan", "--into", folder + "/feeds"
        };
        run(writing).out(0);
        run("check-config").out(0);
        assertThat(run(writing).err(2)).contains("is taken");
        assertThat(run("infer", "--database", "warehouse", "--table", "absent").err(2))
                .contains("no table absent");
    }

    private Invocation run(String... arguments) {
        return Invocation.of(folder, "", arguments);
    }
}
