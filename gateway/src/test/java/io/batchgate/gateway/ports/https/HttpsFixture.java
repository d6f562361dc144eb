package io.batchgate.gateway.ports.https;

import static io.batchgate.gateway.testing.Samples.sha256;

import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.TestCertificate;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** A home whose exchange port is set up, and in which each system has a token. */
abstract class HttpsFixture extends GatewayTest {
    TestCertificate tls;

    @BeforeEach
    final void setUpPort() {
        tls = TestCertificate.make(folder);
        home.with(tls.settings());
        for (String system : List.of("CBS", "CRM", "EDW")) {
            home.system(system, "token-hash: '" + sha256(token(system)) + "'");
        }
    }

    static String token(String system) {
        return "the-secret-of-" + system;
    }
}
