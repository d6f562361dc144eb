package io.batchgate.transfer.endpoint;

import io.batchgate.message.Message;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.client.auth.password.UserAuthPasswordFactory;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.cipher.BuiltinCiphers;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.digest.BuiltinDigests;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.sftp.SftpModuleProperties;
import org.apache.sshd.sftp.client.impl.AbstractSftpClient;

/** Connects to an SSH server by the settings alone: nothing comes from the process user's own keys or agent. */
final class SshLogin {
    private static final int PORT = 22;
    private static final List<NamedFactory<Signature>> SIGNATURES = List.of(
            BuiltinSignatures.ed25519,
            BuiltinSignatures.nistp256,
            BuiltinSignatures.nistp384,
            BuiltinSignatures.nistp521,
            BuiltinSignatures.rsaSHA512,
            BuiltinSignatures.rsaSHA256,
            BuiltinSignatures.rsa);

    /** The key type of each fingerprint that has matched, so that only the first connection has to search. */
    private static final Map<String, String> KEY_TYPES = new ConcurrentHashMap<>();

    private final EndpointSettings settings;
    private final List<PublicKey> wrongKeys = new CopyOnWriteArrayList<>();
    private volatile boolean matched;

    SshLogin(EndpointSettings settings) {
        this.settings = settings;
    }

    /** A server shows one host key to each connection, so after a wrong one this asks for its other types. */
    SftpConnection connect() throws IOException {
        List<KeyPair> keys = readKeys();
        while (true) {
            int metBefore = wrongKeys.size();
            SshClient client = client(keys);
            try {
                return new SftpConnection(client, logIn(client), settings.timeout());
            } catch (IOException e) {
                client.stop();
                if (wrongKeys.size() == metBefore) {
                    throw wrongKeys.isEmpty() || matched ? explain(e) : wrongHostKey();
                }
                if (settings.hostKey() == null || hostKeyTypes().isEmpty() || wrongKeys.size() >= SIGNATURES.size()) {
                    throw wrongHostKey();
                }
            }
        }
    }

    private ClientSession logIn(SshClient client) throws IOException {
        URI url = settings.url();
        client.start();
        ClientSession session = client.connect(settings.user(), url.getHost(), url.getPort() < 0 ? PORT : url.getPort())
                .verify(settings.timeout())
                .getSession();
        // Beside a key, the password is that key's passphrase, which no server may see.
        if (settings.key() == null && settings.password() != null) {
            session.addPasswordIdentity(settings.password());
        }
        session.auth().verify(settings.timeout());
        return session;
    }

    private SshClient client(List<KeyPair> keys) {
        SshClient client = ClientBuilder.builder()
                .hostConfigEntryResolver(HostConfigEntryResolver.EMPTY)
                .serverKeyVerifier((session, address, key) -> isExpected(key))
                .signatureFactories(hostKeyTypes())
                .cipherFactories(List.of(
                        BuiltinCiphers.aes128gcm,
                        BuiltinCiphers.aes256gcm,
                        BuiltinCiphers.aes128ctr,
                        BuiltinCiphers.aes256ctr,
                        BuiltinCiphers.cc20p1305_openssh))
                .build();
        client.setKeyIdentityProvider(KeyIdentityProvider.wrapKeyPairs(keys));
        client.setUserAuthFactories(List.of(
                new UserAuthPublicKeyFactory(SIGNATURES),
                UserAuthPasswordFactory.INSTANCE,
                UserAuthKeyboardInteractiveFactory.INSTANCE));
        CoreModuleProperties.NIO_WORKERS.set(client, 1);
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        CoreModuleProperties.NIO2_READ_BUFFER_SIZE.set(client, 256 * 1024);
        CoreModuleProperties.WINDOW_SIZE.set(client, 2L * SftpConnection.BYTES_IN_FLIGHT);
        // Each request has its own time limit, and a pause between two is no fault.
        CoreModuleProperties.IDLE_TIMEOUT.set(client, Duration.ZERO);
        SftpModuleProperties.SFTP_CHANNEL_OPEN_TIMEOUT.set(client, settings.timeout());
        AbstractSftpClient.SFTP_CLIENT_CMD_TIMEOUT.set(client, settings.timeout());
        return client;
    }

    private List<NamedFactory<Signature>> hostKeyTypes() {
        String known = KEY_TYPES.get(String.valueOf(settings.hostKey()));
        List<String> tried = wrongKeys.stream().map(KeyUtils::getKeyType).toList();
        return SIGNATURES.stream()
                .filter(signature -> !tried.contains(keyType(signature)))
                .sorted(Comparator.comparing(signature -> !keyType(signature).equals(known)))
                .toList();
    }

    private static String keyType(NamedFactory<Signature> signature) {
        return KeyUtils.getCanonicalKeyType(signature.getName());
    }

    private boolean isExpected(PublicKey key) {
        if (fingerprint(key).equals(settings.hostKey())) {
            KEY_TYPES.put(fingerprint(key), KeyUtils.getKeyType(key));
            matched = true;
            return true;
        }
        wrongKeys.add(key);
        return false;
    }

    private static String fingerprint(PublicKey key) {
        return KeyUtils.getFingerPrint(BuiltinDigests.sha256, key);
    }

    private EndpointException wrongHostKey() {
        Message shown =
                Message.list(wrongKeys.stream().map(SshLogin::fingerprint).toList());
        return new EndpointException(
                settings.hostKey() == null
                        ? Message.of("transfer.sftp.no-host-key", shown)
                        : Message.of("transfer.sftp.wrong-host-key", shown),
                null);
    }

    private IOException explain(IOException fault) {
        Message refused = settings.key() == null
                ? Message.of("transfer.sftp.password-refused", settings.user())
                : Message.of("transfer.sftp.key-refused", settings.user());
        boolean loginRefused = fault instanceof SshException ssh
                && ssh.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE;
        return loginRefused ? new EndpointException(refused, fault) : fault;
    }

    private List<KeyPair> readKeys() throws IOException {
        Path file = settings.key();
        if (file == null) {
            return List.of();
        }
        List<KeyPair> keys = new ArrayList<>();
        Message advice = Message.of("transfer.sftp.unreadable-key", file);
        try (InputStream text = settings.open(file)) {
            Iterable<KeyPair> found = SecurityUtils.loadKeyPairIdentities(
                    null, NamedResource.ofName(file.toString()), text, FilePasswordProvider.of(settings.password()));
            if (found != null) {
                found.forEach(keys::add);
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new EndpointException(advice, e);
        }
        if (keys.isEmpty()) {
            throw new EndpointException(advice, null);
        }
        return keys;
    }
}
