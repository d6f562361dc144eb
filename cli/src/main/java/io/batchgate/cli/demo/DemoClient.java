package io.batchgate.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.config.SshKeys;
import io.batchgate.naming.FilePath;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.keyverifier.RequiredServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClientFactory;

/** The SFTP client of the demo's systems. It uses nothing of the user's own SSH setup. */
public final class DemoClient implements Closeable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final SshClient client = SshClient.setUpDefaultClient();
    private final Map<String, SftpClient> logins = new HashMap<>();
    private final Home home;
    private final int port;

    public DemoClient(SettingsReader settings, int port) throws IOException {
        this.home = settings.home();
        this.port = port;
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        client.setSignatureFactories(List.of(BuiltinSignatures.ed25519));
        client.setServerKeyVerifier(new RequiredServerKeyVerifier(
                SshKeys.read(settings.ledger().hostKeys().resolve("ed25519")).getPublic()));
        client.start();
    }

    public static byte[] controlFor(byte[] data) {
        return ("bytes=" + data.length + "\nsha256=" + Hashing.sha256().hashBytes(data) + "\n").getBytes(UTF_8);
    }

    static Path keyOf(Home home, String system) {
        return home.folder().resolve("keys").resolve(system.toLowerCase(Locale.ROOT));
    }

    /** Uploads as the source that the path begins with. */
    public void put(String path, byte[] content) throws IOException {
        try (OutputStream out = as(path.substring(0, path.indexOf('/'))).write("/" + path)) {
            out.write(content);
        }
    }

    /** Downloads as the path's target. */
    void fetch(FilePath path) throws IOException {
        try (InputStream in = as(path.folder().target()).read("/" + path)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
    }

    void logOut() {
        logins.values().forEach(sftp -> sftp.getClientSession().close(false));
        logins.clear();
    }

    @Override
    public void close() throws IOException {
        client.close();
    }

    private SftpClient as(String system) throws IOException {
        SftpClient sftp = logins.get(system);
        if (sftp == null) {
            ClientSession session =
                    client.connect(system, "127.0.0.1", port).verify(TIMEOUT).getSession();
            session.addPublicKeyIdentity(SshKeys.read(keyOf(home, system)));
            session.auth().verify(TIMEOUT);
            sftp = SftpClientFactory.instance().createSftpClient(session);
            logins.put(system, sftp);
        }
        return sftp;
    }
}
