package io.batchgate.gateway;

import static io.batchgate.gateway.ledger.model.Receipt.State.DONE;
import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.gateway.testing.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.service.runtime.Gateway;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.gateway.testing.Texts;
import io.batchgate.transfer.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.concurrent.FutureTask;
import org.apache.sshd.sftp.client.SftpClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a stop waits for, and for how long. */
class StopTest extends GatewayTest {
    private static final String WAITING_STEP =
            Samples.COLUMNS + "targets: { EDW: { run: [sh, -c, 'touch begun; until [ -e go ]; do sleep 0.1; done'] } }";

    @BeforeEach
    void needsAShell() {
        Programs.require("sh");
    }

    @Test
    void anUploadItsControlFileAndAStepFinishWhileNothingNewBegins() throws Exception {
        home.feed("account", WAITING_STEP);
        Gateway stopping = Gateway.start(home.write(), Clock.systemUTC());
        int port = stopping.sftpPort();
        try (Client client = Client.withKey(port, "CBS", home.key("CBS"))) {
            client.drop(path(19), "a|1\n");
            await().until(() -> Files.exists(home.home().folder().resolve("begun")));
            SftpClient.CloseableHandle open = client.create(PATH);
            client.write(open, 0, "a|");
            FutureTask<Void> stop = new FutureTask<>(() -> {
                stopping.close();
                return null;
            });
            new Thread(stop).start();

            await().untilAsserted(() ->
                    assertThatThrownBy(() -> client.put(path(18), "")).hasMessageContaining("stopping"));
            assertThatThrownBy(() -> Client.withKey(port, "CBS", home.key("CBS")))
                    .isInstanceOf(IOException.class);
            client.write(open, 2, "2\n");
            open.close();
            client.put(PATH + ".ok", "");
            Files.createFile(home.home().folder().resolve("go"));
            stop.get();
        }
        assertThat(home.receipt(path(19)).state()).isEqualTo(DONE);
        gateway.start();
        home.expect(PATH, DONE);
    }

    @Test
    void whatOutlastsTheLimitIsCutAndHeld() throws Exception {
        home.with("limits: { stop-time: 200ms }");
        start(WAITING_STEP);
        source.drop(PATH, "a|1\n");
        await().until(() -> Files.exists(home.home().folder().resolve("begun")));
        gateway.start();
        assertThat(Texts.english(home.awaitStep(PATH, "held").steps().get(0).message()))
                .contains("may have done its work");
    }
}
