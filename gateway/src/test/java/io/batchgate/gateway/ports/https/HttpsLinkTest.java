package io.batchgate.gateway.ports.https;

import static io.batchgate.gateway.testing.Samples.FETCHED;
import static io.batchgate.gateway.testing.Samples.FOLDER;
import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.gateway.testing.Samples.records;
import static io.batchgate.gateway.testing.Samples.sha256;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.TestCertificate;
import io.batchgate.transfer.endpoint.Endpoint;
import io.batchgate.transfer.endpoint.EndpointException;
import io.batchgate.transfer.endpoint.EndpointSettings;
import io.batchgate.transfer.endpoint.Endpoints;
import io.batchgate.transfer.endpoint.RemoteFile;
import io.batchgate.transfer.testing.FaultyProxy;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import org.apache.commons.io.input.NullInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** A {@code batchgate} endpoint against a real gateway. */
class HttpsLinkTest extends HttpsFixture {
    private static final String DATA = records(300_000);
    private static final String PART = PATH + ".part";

    @Test
    void anInterruptedDeliveryIsResumedRenamedAndAccepted() throws IOException {
        start(FETCHED);
        try (Endpoint remote = open("127.0.0.1", "CBS", tls)) {
            assertThatThrownBy(() -> remote.write(PART, 0, stream(DATA.substring(0, 1_000_000)), DATA.length()))
                    .isInstanceOf(EOFException.class);
        }
        try (Endpoint remote = open("127.0.0.1", "CBS", tls)) {
            int offset = (int) await().pollInSameThread()
                    .until(() -> remote.stat(PART).map(RemoteFile::size).orElse(0L), size -> size > 0)
                    .longValue();
            remote.write(PART, offset, stream(DATA.substring(offset)), DATA.length() - offset);
            remote.write(PART, DATA.length(), stream(""), 0);
            remote.rename(PART, PATH);
            remote.write(PATH + ".ok", 0, stream(""), 0);
            assertThat(home.expect(PATH, Receipt.State.DONE).sha256()).isEqualTo(sha256(DATA));
            assertThat(remote.stat(PART)).isEmpty();
            assertThat(remote.list(FOLDER)).contains(remote.stat(PATH).orElseThrow());
            assertThat(remote.read("receipts/" + PATH + ".json", 0))
                    .asString(UTF_8)
                    .contains("\"done\"");
        }
    }

    @Test
    void aResumedReadDoesNotMixVersions() throws IOException {
        start(FETCHED);
        source.drop(PATH, DATA);
        home.expect(PATH, Receipt.State.DONE);
        try (Endpoint remote = open("127.0.0.1", "EDW", tls)) {
            remote.read(PATH, 0).close();
            assertThat(remote.read(PATH, 7)).asString(UTF_8).isEqualTo(DATA.substring(7));
            assertThat(remote.read(PATH, DATA.length())).isEmpty();
            source.drop(PATH, DATA.replace(".25", ".75"));
            home.expect(PATH, Receipt.State.DONE);
            assertThatThrownBy(() -> remote.read(PATH, 7)).hasMessageContaining("another version");
        }
    }

    @Test
    void onlyARefusedNameIsARefusal() throws IOException {
        home.with("limits: { min-free-space: 1000TiB }");
        start(FETCHED);
        try (Endpoint remote = open("127.0.0.1", "CBS", tls)) {
            expectFault(() -> remote.write(FOLDER + "/a b+月.txt", 0, stream(DATA), DATA.length()), true, "bad-name: ");
            expectFault(() -> remote.write(PATH, 0, stream(DATA), DATA.length()), false, "has a full disk");
        }
        expectFault(() -> open("127.0.0.1", "nobody", tls), false, "refused the token");
        expectFault(() -> open("127.0.0.1", "CBS", TestCertificate.make(folder)), false, "set 'ca'");
        expectFault(() -> open("localhost", "CBS", tls), false, "names the host");
    }

    @Test
    void aRefusalInChineseIsStillARefusal() throws IOException {
        home.system("CBS", "language: zh-CN, token-hash: '" + sha256(token("CBS")) + "'");
        start(FETCHED);
        try (Endpoint remote = open("127.0.0.1", "CBS", tls)) {
            expectFault(() -> remote.write(FOLDER + "/wrong.txt", 0, stream(""), 0), true, "bad-name: ");
        }
    }

    @Test
    void aStalledConnectionEndsEveryCall() throws IOException {
        start(FETCHED);
        try (FaultyProxy line = new FaultyProxy(gateway.httpsPort());
                Endpoint writing = open(line);
                Endpoint asking = open(line)) {
            // More than the line and the sockets can hold, so that a write blocks.
            long size = 1L << 30;
            InputStream stalling = new ProxyInputStream(new NullInputStream(size)) {
                @Override
                protected void afterRead(int count) {
                    line.stall();
                }
            };
            expectFault(() -> writing.write(PART, 0, stalling, size), false, "has not answered for 3 s");
            expectFault(() -> asking.stat(PATH), false, "has not answered for 3 s");
            expectFault(() -> open(line), false, "has not answered for 3 s");
        }
    }

    @Test
    void aLostConnectionNeverEndsAReadEarly() throws IOException {
        start(FETCHED);
        source.put(PATH, DATA);
        try (FaultyProxy line = new FaultyProxy(gateway.httpsPort()).cutAfter(100_000);
                Endpoint remote = open(line)) {
            expectFault(() -> remote.read(PATH, 0).readAllBytes(), false, "was lost");
        }
    }

    @Test
    void aLimitThatIsMetIsNoRefusal() throws IOException {
        home.with("limits: { connections: 1 }");
        start(FETCHED);
        expectFault(() -> open("127.0.0.1", "CBS", tls), false, "has too many connections");
    }

    private static void expectFault(ThrowingCallable call, boolean refusal, String words) {
        assertThatThrownBy(call).isInstanceOfSatisfying(EndpointException.class, fault -> {
            assertThat(fault).hasMessageContaining(words).hasMessageNotContaining("the-secret");
            assertThat(fault.isRefusal()).isEqualTo(refusal);
        });
    }

    private static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    private Endpoint open(FaultyProxy line) throws IOException {
        return open("127.0.0.1:" + line.port(), "CBS", tls, Duration.ofSeconds(3));
    }

    private Endpoint open(String host, String system, TestCertificate trusted) throws IOException {
        return open(host + ":" + gateway.httpsPort(), system, trusted, Duration.ofMinutes(1));
    }

    private static Endpoint open(String server, String system, TestCertificate trusted, Duration timeout)
            throws IOException {
        URI url = URI.create("batchgate://" + server);
        return Endpoints.open(
                new EndpointSettings("remote", url, null, null, null, token(system), trusted.certificate(), timeout));
    }
}
