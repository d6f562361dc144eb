package io.batchgate.gateway.ports.https;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.TestCertificate;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What stops the exchange port from starting. */
class HttpsStartTest extends GatewayTest {
    @Test
    void aWrongCertificateOrKeyIsNamed() throws Exception {
        TestCertificate tls = TestCertificate.make(folder);
        home.with(tls.settings());
        Path good = Files.move(tls.key(), folder.resolve("good.pem"));
        Files.copy(TestCertificate.make(folder).key(), tls.key());
        assertThatThrownBy(gateway::start).hasMessageContaining("does not belong to the first certificate");
        convert(good, tls.key(), "-aes128", "-passout", "pass:secret");
        assertThatThrownBy(gateway::start).hasMessageContaining("has a passphrase");
        Files.writeString(tls.key(), "nonsense");
        assertThatThrownBy(gateway::start).hasMessageContaining("key.pem holds no private key");
        convert(good, tls.key(), "-traditional");
        gateway.start();
        Files.writeString(tls.certificate(), "nonsense");
        assertThatThrownBy(gateway::start).hasMessageContaining("cert.pem holds no certificate");
    }

    @Test
    void aTakenPortIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + taken.getLocalPort();
            home.with(TestCertificate.make(folder).settings().replace("127.0.0.1:0", address));
            assertThatThrownBy(gateway::start)
                    .hasCauseInstanceOf(BindException.class)
                    .hasMessageStartingWith("https: cannot listen on " + address + ": ");
        }
    }

    private static void convert(Path from, Path to, String... options) throws Exception {
        List<String> command =
                new ArrayList<>(List.of("openssl", "pkey", "-in", from.toString(), "-out", to.toString()));
        command.addAll(List.of(options));
        Run.successfully("", command);
    }
}
