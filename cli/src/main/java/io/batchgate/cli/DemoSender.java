package io.batchgate.cli;

import io.batchgate.gateway.settings.SettingsReader;
import io.batchgate.gateway.sftp.SshKeys;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.keyverifier.RequiredServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClientFactory;

/** The demo's source system: an SFTP client that uses nothing of the user's own SSH setup. */
final class DemoSender implements Closeable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final SshClient client = SshClient.setUpDefaultClient();
    private final SftpClient sftp;

    DemoSender(SettingsReader settings, int port) throws IOException {
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.wrapKeyPairs(
                SshKeys.read(settings.home().folder().resolve(SampleHome.KEY))));
        client.setSignatureFactories(List.of(BuiltinSignatures.ed25519));
        client.setServerKeyVerifier(new RequiredServerKeyVerifier(
                SshKeys.read(settings.ledger().hostKeys().resolve("ed25519")).getPublic()));
        client.start();
        ClientSession session = client.connect(SampleHome.SOURCE, "127.0.0.1", port)
                .verify(PATIENCE)
                .getSession();
        session.auth().verify(PATIENCE);
        sftp = SftpClientFactory.instance().createSftpClient(session);
    }

    void put(String path, byte[] content) throws IOException {
        try (OutputStream out = sftp.write("/" + path)) {
            out.write(content);
        }
    }

    @Override
    public void close() throws IOException {
        client.close();
    }
}
