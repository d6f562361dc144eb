package io.batchgate.gateway.ports.isolation;

import io.batchgate.gateway.config.SshKeys;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.gateway.testing.TestCertificate;
import java.io.IOException;
import java.time.Duration;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.keyverifier.AcceptAllServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A gateway with both exchange ports, and an SSH client that can ask for more than SFTP. */
abstract class PortsFixture extends GatewayTest {
    static final Duration PATIENCE = Duration.ofMinutes(1);

    private final SshClient ssh = SshClient.setUpDefaultClient();
    TestCertificate tls;

    @BeforeEach
    final void setUpPorts() {
        tls = TestCertificate.make(folder);
        home.with(tls.settings());
        ssh.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        ssh.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        ssh.setServerKeyVerifier(AcceptAllServerKeyVerifier.INSTANCE);
        ssh.start();
    }

    @AfterEach
    final void stopClient() {
        ssh.stop();
    }

    static String token(String system) {
        return "the-secret-of-" + system;
    }

    static String tokenSetting(String system) {
        return "token-hash: '" + Samples.sha256(token(system)) + "'";
    }

    ClientSession connect(String system) throws IOException {
        return ssh.connect(system, "127.0.0.1", gateway.port()).verify(PATIENCE).getSession();
    }

    ClientSession login(String system) throws IOException {
        ClientSession session = connect(system);
        session.addPublicKeyIdentity(SshKeys.read(home.key(system)));
        session.auth().verify(PATIENCE);
        return session;
    }
}
