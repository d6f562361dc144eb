package io.batchgate.cli;

import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.gateway.testing.Samples.path;
import static io.batchgate.gateway.testing.Samples.records;
import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.transfer.testing.Programs;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.sshd.sftp.client.SftpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The gateway as a process, and what it is left with after {@code kill -9}. */
class ServeTest {
    @TempDir
    Path folder;

    @Test
    void everyAcknowledgedFileIsLoadedOnceAcrossKills() throws Exception {
        TestHome home = new TestHome(folder).feed("account", Samples.LOADED);
        int day = 0;
        for (int round = 1; round <= 3; round++) {
            try (ServeProcess serve = ServeProcess.start(home);
                    Client source = Client.withKey(serve.sftpPort(), "CBS", home.key("CBS"))) {
                for (int file = 0; file < 2 * round; file++) {
                    source.drop(path(++day), records(20_000));
                }
            }
        }
        try (ServeProcess serve = ServeProcess.start(home)) {
            IntStream.rangeClosed(1, day).forEach(each -> home.expect(path(each), Receipt.State.DONE));
        }
        assertThat(home.query("select count(*) from account group by etl_date"))
                .hasSize(day)
                .containsOnly("20000");
        assertThat(home.query("select path from etl_load_log")).hasSize(day);
    }

    @Test
    void aKillLeavesAnOpenUploadInterruptedAndARunningCommandHeld() throws Exception {
        Programs.require("sleep");
        TestHome home =
                new TestHome(folder).feed("account", Samples.COLUMNS + "targets: { EDW: { run: [sleep, 600] } }");
        try (ServeProcess serve = ServeProcess.start(home)) {
            Client source = Client.withKey(serve.sftpPort(), "CBS", home.key("CBS"));
            source.drop(path(19), records(1));
            home.awaitStep(path(19), "running");
            SftpClient.Handle handle = source.create(PATH);
            source.write(handle, 0, "1|1\n");
            source.write(handle, 8, "3|3\n");
        }
        try (ServeProcess serve = ServeProcess.start(home)) {
            assertThat(home.receipt(PATH).message()).asString().contains("interrupted after 4 bytes");
            assertThat(home.awaitStep(path(19), "held").state()).isEqualTo(Receipt.State.ACCEPTED);
        }
    }

    @Test
    void answersHealthKeepsASecondGatewayOutAndStopsOnASignal() throws Exception {
        TestHome home = new TestHome(folder);
        try (ServeProcess serve = ServeProcess.start(home)) {
            URI health = URI.create("http://127.0.0.1:" + serve.consolePort() + "/actuator/health");
            assertThat(HttpClient.newHttpClient()
                            .send(HttpRequest.newBuilder(health).build(), HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("UP");
            Run second = Run.of("", ServeProcess.command(home));
            assertThat(second.exitCode()).isEqualTo(3);
            assertThat(second.output()).contains("another gateway is already serving");
            serve.process().destroy();
            assertThat(serve.process().waitFor(1, TimeUnit.MINUTES)).isTrue();
        }
    }
}
