package io.batchgate.gateway;

import static io.batchgate.gateway.ledger.model.Receipt.State.DONE;
import static io.batchgate.gateway.testing.Samples.FETCHED;
import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.gateway.testing.Samples.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.apache.sshd.sftp.client.SftpClient.OpenMode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Requests that the gateway gets to when their sender has left, and has sent the file again on another connection. */
class LateRequestsTest extends GatewayTest {
    private final ExecutorService background = Executors.newSingleThreadExecutor();
    private Client late;
    private Semaphore calls;

    @SuppressWarnings("ImmutableEnumChecker") // the actions hold no state
    enum Request {
        REPLACE(client -> client.create(PATH)),
        APPEND(client -> client.sftp().open(PATH, OpenMode.Write, OpenMode.Append)),
        ANOTHER_WRAPPER(client -> client.create(PATH + ".gz")),
        RENAME(client -> client.sftp().rename(PATH + ".part", PATH)),
        DELETE(client -> client.sftp().remove(PATH));

        private final IOConsumer<Client> action;

        Request(IOConsumer<Client> action) {
            this.action = action;
        }
    }

    @BeforeEach
    void connect() throws IOException {
        start(FETCHED);
        late = gateway.login("CBS");
        late.put(PATH + ".part", records(1));
        calls = late.holdCalls();
    }

    @AfterEach
    void stopBackground() {
        background.shutdownNow();
    }

    @ParameterizedTest
    @EnumSource
    void waitingDataStays(Request request) throws IOException {
        source.put(PATH, records(2));
        ask(request);
        leave();
        expectWaiting(records(2));
    }

    @Test
    void aCheckedFileKeepsItsReceiptAndListing() throws IOException {
        source.drop(PATH, records(2));
        home.expect(PATH, DONE);
        ask(Request.REPLACE);
        leave();
        home.expect(PATH, DONE);
        assertThat(source.get(PATH)).contains(records(2));
    }

    @ParameterizedTest
    @EnumSource
    void anAnswerDoesNotCoverWhatIsAcknowledgedAfterTheCall(Request request) throws IOException {
        source.put(PATH, records(2));
        Future<?> asked = ask(request);

        try (var handle = source.sftp().open(PATH, OpenMode.Write)) {
            source.write(handle, 0, records(3));
        }
        late.answerCall();
        await().until(() -> asked.isDone() || calls.tryAcquire());
        leave();
        expectWaiting(records(3));
    }

    @Test
    void aChannelThatWasClosedHasLeftThoughItsConnectionAnswers() throws IOException {
        source.put(PATH, records(2));
        ask(Request.REPLACE);
        leaveBy(() -> {
            late.sftp().getClientChannel().close(false).await(Duration.ofSeconds(5));
            late.answerCall();
        });
        expectWaiting(records(2));
    }

    @Test
    void aCorrectionOfWaitingDataThatIsCutBeforeItsFirstByteResumesFromNothing() throws Exception {
        source.put(PATH, records(2));
        Future<?> asked = ask(Request.REPLACE);
        late.answerCall();
        asked.get();
        late.close();
        assertThat(source.sftp().stat(PATH).getSize()).isZero();
    }

    @Test
    void aClientThatHasNeverAnsweredCanStillReplaceItsFiles() throws IOException {
        source.put(PATH, records(2));
        try (Client mute = Client.mute(gateway.port(), "CBS", home.key("CBS"))) {
            mute.put(PATH, records(3));
            mute.put(PATH, records(4));
            assertThat(mute.holdCalls().availablePermits()).isOne();
        }
        expectWaiting(records(4));
    }

    /** Returns once the gateway has asked whether the sender is still there. */
    @CanIgnoreReturnValue
    private Future<?> ask(Request request) {
        Future<?> asked = background.submit(() -> {
            request.action.accept(late);
            return true;
        });
        await().until(calls::tryAcquire);
        return asked;
    }

    private void leave() throws IOException {
        leaveBy(late::close);
    }

    private void leaveBy(IORunnable leaving) throws IOException {
        int before = connections();
        leaving.run();
        await().until(() -> connections() < before);
    }

    /** A channel's thread ends when its last request has. */
    private static int connections() {
        return (int) Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("sftp-CBS"))
                .count();
    }

    private void expectWaiting(String data) throws IOException {
        source.put(PATH + ".ok", Samples.controlFor(data));
        home.expect(PATH, DONE);
        assertThat(gateway.login("EDW").get(PATH)).contains(data);
    }
}
