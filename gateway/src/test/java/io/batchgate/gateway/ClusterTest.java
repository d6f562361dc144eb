package io.batchgate.gateway;

import static io.batchgate.gateway.ledger.model.Receipt.State.DONE;
import static io.batchgate.gateway.testing.Samples.LOADED;
import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.gateway.testing.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.config.SettingsException;
import io.batchgate.gateway.ledger.Nodes;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.gateway.testing.TestGateway;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.gateway.testing.Texts;
import io.batchgate.loader.spi.Database;
import io.batchgate.loader.testing.Postgres;
import io.batchgate.transfer.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.apache.sshd.sftp.client.SftpClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two gateways on one ledger and one data folder. */
class ClusterTest extends GatewayTest {
    private TestGateway second;
    private Database ledger;

    @BeforeEach
    void share() {
        ledger = Postgres.shared().newDatabase();
        home.ledger(ledger, folder.resolve("shared"))
                .warehouse(Postgres.shared().newDatabase());
        second = new TestGateway(home);
    }

    @AfterEach
    void stopSecond() throws IOException {
        second.close();
    }

    @Test
    void theyShareHostKeysHalvesPairUpAndEachFileAndJobRunsOnce() throws Exception {
        Programs.require("sh");
        home.job("totals", "after: [account]\nsteps: [{ run: [sh, -c, 'echo {date} >> runs'] }]");
        start(LOADED);
        Client other = second.start().login("CBS");
        assertThat(other.hostKey()).isEqualTo(source.hostKey());
        for (int day = 1; day <= 20; day++) {
            (day % 2 == 0 ? source : other).put(path(day), "a|1\n");
            (day % 2 == 0 ? other : source).put(path(day) + ".ok", "");
        }
        for (int day = 1; day <= 20; day++) {
            home.awaitJob("totals", day, "done");
        }
        assertThat(home.query("select count(*), count(distinct etl_date) from account"))
                .containsExactly("20|20");
        assertThat(Files.readAllLines(home.home().folder().resolve("runs")))
                .hasSize(20)
                .doesNotHaveDuplicates();

        home.feed("loan", Samples.FETCHED.replace("ACCOUNT", "LOAN"));
        assertThat(gateway.consoleService().previewReload(TestHome.TESTER))
                .singleElement()
                .satisfies(preview -> assertThat(preview.hosts()).hasSize(2));
        assertThat(Texts.english(gateway.consoleService().reload(TestHome.TESTER)))
                .contains("2 gateways");
        assertThat(second.consoleService().feeds()).hasSize(2);
        assertThat(second.consoleService()
                        .audit(
                                new AuditEntry.Search(
                                        Instant.EPOCH, Instant.now().plusSeconds(60), null, "feed loan: added", null),
                                10))
                .hasSize(1);
    }

    @Test
    void anIncrementThatOneGatewayHasHeldGoesOnWhenTheOtherLoadsTheMissingDate() throws Exception {
        start(LOADED.replace("varchar(8)", "varchar(8), key: true")
                .replace("table: account", "table: account, mode: upsert"));
        Client other = second.start().login("CBS");
        source.drop(path(1), "a|1\n");
        home.expect(path(1), DONE);
        for (int day = 2; day < 14; day += 2) {
            String early = path(day + 1).replace("ALL", "ADD");
            other.drop(early, "a|" + (day + 1) + "\n");
            home.awaitStep(early, "held");
            source.drop(path(day).replace("ALL", "ADD"), "a|" + day + "\n");
            home.expect(early, DONE);
        }
        assertThat(home.query("select id, balance from account")).containsExactly("a|13.00");
    }

    @Test
    void aHandleOnOneGatewayCannotAlterWhatWasResumedOnTheOther() throws Exception {
        start(LOADED);
        SftpClient.CloseableHandle stale = source.create(PATH);
        source.write(stale, 0, "a|1");

        Client other = second.start().login("CBS");
        try (SftpClient.CloseableHandle resumed =
                other.sftp().open(PATH, SftpClient.OpenMode.Write, SftpClient.OpenMode.Append)) {
            other.write(resumed, 3, ".50\n");
        }
        other.put(PATH + ".ok", "");
        home.expect(PATH, DONE);

        source.write(stale, 3, "999\n");
        assertThatThrownBy(stale::close).hasMessageContaining("opened again");
        assertThat(second.login("EDW").get(PATH)).contains("a|1.50\n");
    }

    /** A takeover drops zeros at the end. A client that had been told of them would close the file without them. */
    @Test
    void aClientIsToldNoMoreBytesThanItCanResumeFrom() throws Exception {
        String content = "a|1\n\0\0";
        start(LOADED);
        source.write(source.create(PATH), 0, content);
        Client other = second.start().login("CBS");

        int told = (int) other.sftp().stat(PATH).getSize();
        try (SftpClient.CloseableHandle resumed =
                other.sftp().open(PATH, SftpClient.OpenMode.Write, SftpClient.OpenMode.Append)) {
            if (told < content.length()) {
                other.write(resumed, told, content.substring(told));
            }
        }

        assertThat(other.get(PATH)).contains(content);
    }

    @Test
    void aPartIsNotWholeWhileTheOtherGatewayHasAWriterAndAReloadEndsConnectionsOnBoth() throws Exception {
        start(LOADED + "control: none");
        Client other = second.start().login("CBS");
        source.create(PATH);
        assertThatThrownBy(() -> other.put(PATH, "a|1\n")).hasMessageContaining("another connection");
        other.put(PATH, "a|1\nb|2\n");
        home.expect(PATH, DONE);
        home.system("CBS", "from: [10.0.0.0/8]");
        gateway.reload();
        await().until(() -> !source.isConnected() && !other.isConnected());
    }

    @Test
    void aControlFileThatIsClosedLateDoesNotTakeThePlaceOfANewerOne() throws IOException {
        start(LOADED);
        Client late = second.start().login("CBS");
        SftpClient.CloseableHandle stale = late.create(PATH + ".ok");
        late.write(stale, 0, "rows=7");
        source.put(PATH + ".ok", "rows=1");
        assertThatThrownBy(stale::close).hasMessageContaining("another connection has sent it again");
        source.put(PATH, "a|1\n");
        home.expect(PATH, DONE);
    }

    @Test
    void anotherDataFolderAnotherLedgerAndDuckDbAreRefused() throws Exception {
        start(LOADED);
        home.ledger(ledger, folder.resolve("other"));
        assertThatThrownBy(second::start)
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("is not this ledger's");
        home.ledger(Postgres.shared().newDatabase(), folder.resolve("shared"));
        assertThatThrownBy(second::start)
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("belongs to another");
        home.warehouse(new Database("warehouse", "jdbc:duckdb:w.duckdb", "nobody", null));
        assertThatThrownBy(second::start)
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("cannot share an embedded database");
    }

    @Test
    void aCommandThatRunsThroughALongOutageOfTheLedgerIsNotGivenUpForDead() throws Exception {
        Programs.require("sh");
        try (Postgres server = Postgres.start()) {
            home.ledger(server.database(), folder.resolve("shared"));
            start(
                    Samples.COLUMNS
                            + "targets: { EDW: { run: [sh, -c, 'echo {date} >> runs; until [ -e go ]; do sleep 0.1; done'] } }");
            second.start();
            source.drop(PATH, "a|1\n");
            source.put(path(19), "a|1\n");
            Path runs = home.home().folder().resolve("runs");
            await().until(() -> Files.exists(runs));

            server.stop();
            assertThatThrownBy(() -> home.receipt(PATH))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("cannot be reached");
            Thread.sleep(Nodes.HEARTBEAT.multipliedBy(6).toMillis());
            server.restart();
            source.put(path(19) + ".ok", "");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Files.readAllLines(runs).size() == 2);
            await().during(Nodes.HEARTBEAT.multipliedBy(2))
                    .until(() -> home.receipt(PATH).steps().get(0).state() == Step.State.RUNNING);

            Files.createFile(home.home().folder().resolve("go"));
            home.expect(PATH, DONE);
            assertThat(runs).hasContent("20190620\n20190619");
            second.close();
            gateway.close();
        }
    }
}
