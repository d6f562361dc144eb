package io.batchgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.service.runtime.Gateway;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.TestCertificate;
import io.batchgate.gateway.testing.TestHome;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;

/** What the settings and the gateway's own condition do to the console's port. */
class PortTest extends GatewayTest {
    @Test
    void withACertificateItSpeaksOnlyTls() throws Exception {
        TestCertificate tls = TestCertificate.make(folder.resolve("with space"));
        home.write();
        Path settings = home.home().settingsFile();
        Files.writeString(
                settings,
                Files.readString(settings)
                        .replace(
                                "console: {",
                                "console: { certificate: '%s', key: '%s',".formatted(tls.certificate(), tls.key())));
        try (Gateway own = Gateway.start(new SettingsReader(home.home(), Map.of()), Clock.systemUTC());
                Console console = Console.start(own.consoleService())) {
            own.consoleService().users().add("ann", Role.VIEWER, Scene.PASSWORD, TestHome.TESTER);
            Visit visit = new Visit(
                    "https://127.0.0.1:" + console.port(),
                    HttpClient.newBuilder().sslContext(trusting(tls)));
            assertThat(visit.signIn("ann", Scene.PASSWORD, "/").headers().allValues("Set-Cookie"))
                    .isNotEmpty()
                    .allMatch(cookie -> cookie.contains("Secure"));
            assertThat(visit.get("/systems").body()).contains("Console’s certificate", "chip warn");
            assertThat(visit.get("/actuator/prometheus").body())
                    .contains("batchgate_key_expiry_timestamp_seconds{key=\"console\"}");
            assertThat(new Visit("http://127.0.0.1:" + console.port())
                            .get("/login")
                            .status())
                    .isEqualTo(400);
        }
    }

    @Test
    void anEmptyGatewayHelpsAndAnAilingOneSaysSo() throws Exception {
        try (Console console = Console.start(gateway.start().consoleService())) {
            Visit visit = new Visit("http://127.0.0.1:" + console.port());
            assertThat(visit.get("/login").body()).contains("batchgate user add NAME --role admin");
            gateway.consoleService().users().add("ann", Role.VIEWER, Scene.PASSWORD, TestHome.TESTER);
            assertThat(visit.get("/login").body()).doesNotContain("batchgate user add");
            visit.signIn("ann", Scene.PASSWORD, "/");
            for (String page : List.of("/", "/board", "/feeds", "/jobs", "/transfers", "/systems", "/alerts")) {
                assertThat(visit.get(page).body()).as(page).contains("class=\"empty\"");
            }
            assertThat(visit.get("/actuator/health").body()).isEqualTo("{\"status\":\"UP\"}");

            home.with("limits: { min-free-space: 999999GiB }");
            gateway.reload();
            assertThat(visit.get("/board").body()).contains("The disk is under its floor");
            expectDown(visit);

            gateway.close();
            expectDown(visit);
            assertThat(visit.get("/api/tonight").json().at("/message").asString())
                    .isEqualTo("the gateway could not answer; its log says why");
        }
    }

    private static void expectDown(Visit visit) {
        Visit.Answer health = visit.get("/actuator/health");
        assertThat(health.status()).isEqualTo(503);
        assertThat(health.body()).isEqualTo("{\"status\":\"DOWN\"}");
    }

    private static SSLContext trusting(TestCertificate tls) throws Exception {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        try (InputStream pem = Files.newInputStream(tls.certificate())) {
            trusted.setCertificateEntry(
                    "console", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
