package io.batchgate.admin;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Closer;
import io.batchgate.gateway.config.PasswordHash;
import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.gateway.testing.TestCertificate;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.transfer.endpoint.TlsTrust;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.http.HttpClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The console's users and the systems have nothing in common, and one address cannot hold the console. */
class IsolationTest extends GatewayTest {
    private static final String SECRET = "the secret of CBS";
    private static final String TOKEN = "the-token-of-CBS";

    @Test
    void aLoginOfOneKindOpensNoPortOfTheOther() throws Exception {
        TestCertificate tls = TestCertificate.make(folder);
        home.with(tls.settings())
                .system(
                        "CBS",
                        "password-hash: '%s', token-hash: '%s'"
                                .formatted(PasswordHash.of(SECRET).text(), Samples.sha256(TOKEN)));
        start(Samples.FETCHED);
        ConsoleClient exchange = new ConsoleClient(
                "https://127.0.0.1:" + gateway.httpsPort(),
                HttpClient.newBuilder().sslContext(TlsTrust.context(tls.certificate())));
        for (Role role : Role.values()) {
            String name = role.toString();
            gateway.consoleService().users().add(name, role, ConsoleFixture.PASSWORD, TestHome.TESTER);
            exchange.with(
                    "Authorization",
                    "Bearer " + gateway.consoleService().users().newToken(name, TestHome.TESTER));
            assertThat(exchange.get("/").status()).isEqualTo(401);
            assertThatThrownBy(() -> Client.withPassword(gateway.port(), name, ConsoleFixture.PASSWORD))
                    .hasMessageContaining("authentication");
        }

        exchange.with("Authorization", "Bearer " + TOKEN);
        assertThat(exchange.get("/").status()).isEqualTo(200);
        assertThat(exchange.get("/api/files").status()).isEqualTo(404);
        try (Console console = Console.start(gateway.consoleService())) {
            String origin = "http://127.0.0.1:" + console.port();
            ConsoleClient system = new ConsoleClient(origin).with("Authorization", "Bearer " + TOKEN);
            for (String path : List.of("/api/files", "/api/files/" + Samples.PATH, "/actuator/prometheus")) {
                assertThat(system.get(path).status()).as(path).isEqualTo(401);
            }
            assertThat(new ConsoleClient(origin).signIn("CBS", SECRET, "/").location())
                    .contains("refused");
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "Only Linux answers on all of 127.0.0.0/8")
    void formsThatNeverEndLeaveRoomForOtherAddresses() throws IOException {
        try (Console console = Console.start(gateway.start().consoleService());
                Closer sockets = Closer.create()) {
            for (int count = 0; count < LimitedHttpProtocol.MOST_FROM_ONE_ADDRESS; count++) {
                Socket socket = sockets.register(fromElsewhere(console));
                socket.getOutputStream().write("""
                        POST /login HTTP/1.1\r
                        Host: test\r
                        Content-Type: application/x-www-form-urlencoded\r
                        Content-Length: 99\r
                        Expect: 100-continue\r
                        \r
                        """.getBytes(US_ASCII));
                assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 100");
            }
            Socket excess = sockets.register(fromElsewhere(console));
            excess.getOutputStream().write("GET /login HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
            assertThatThrownBy(() -> new DataInputStream(excess.getInputStream()).readByte())
                    .isInstanceOfAny(EOFException.class, SocketException.class);
            assertThat(new ConsoleClient("http://127.0.0.1:" + console.port())
                            .get("/login")
                            .status())
                    .isEqualTo(200);
        }
    }

    private static Socket fromElsewhere(Console console) throws IOException {
        InetAddress from = InetAddress.getByAddress(new byte[] {127, 0, 0, 2});
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), console.port(), from, 0);
        socket.setSoTimeout(30_000);
        return socket;
    }
}
