package io.batchgate.gateway.ports.isolation;

import static io.batchgate.gateway.testing.Samples.FETCHED;
import static io.batchgate.gateway.testing.Samples.PATH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Closer;
import io.batchgate.gateway.config.SshKeys;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.Texts;
import io.batchgate.transfer.endpoint.TlsTrust;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.apache.sshd.client.future.AuthFuture;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClientFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** How much of the exchange ports one client can hold. */
@DisabledIfSystemProperty(
        named = "batchgate.ledger",
        matches = "postgresql",
        disabledReason = "No ledger has a part in it")
class CapsTest extends PortsFixture {
    private static final String SECOND_ADDRESS = "Only Linux answers on all of 127.0.0.0/8";

    private final Closer sockets = Closer.create();

    @AfterEach
    void closeSockets() throws IOException {
        sockets.close();
    }

    @Test
    void twoHundredSendersAtOnceFromOneAddressGetIn() throws IOException {
        home.with("limits: { connections: 201 }");
        start(FETCHED);
        List<ClientSession> senders = new ArrayList<>();
        for (int count = 0; count < 200; count++) {
            senders.add(connect("CBS"));
        }
        KeyPair key = SshKeys.read(home.key("CBS"));
        for (ClientSession sender : senders) {
            sender.addPublicKeyIdentity(key);
            sender.auth().verify(PATIENCE);
        }
        assertThat(greeted(1, 250)).isEqualTo(250);
        assertThat(senders).allMatch(ClientSession::isOpen);
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = SECOND_ADDRESS)
    void connectionsThatNeverLogInKeepNobodyOut() throws IOException {
        start(FETCHED);
        Socket oldest = open(gateway.port(), 2);
        assertThat(oldest.getInputStream().read()).isEqualTo('S');
        assertThat(greeted(2, 260)).isEqualTo(249);
        assertThat(greeted(3, 200) + greeted(4, 151)).isEqualTo(351);
        assertThat(oldest.getInputStream().readAllBytes()).asString().startsWith("SH-2.0");
        assertThat(gateway.login("EDW").list("/")).contains("CBS");
        assertThat(source.list("/")).contains("CBS");
    }

    @Test
    void aConnectionThatIsOneTooManyCountsAsNotLoggedIn() throws IOException {
        home.with("limits: { connections: 1 }");
        start(FETCHED);
        login("CBS");
        assertThat(greeted(1, 250)).isEqualTo(249);
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = SECOND_ADDRESS)
    void httpsTakesOnlySoManyConnectionsFromOneAddressAndInAll() throws IOException {
        start(FETCHED);
        for (int host = 2; host <= 5; host++) {
            for (int count = 1; count <= 500; count++) {
                Socket socket = open(gateway.httpsPort(), host);
                // This keeps the test from outrunning the port's backlog.
                if (count % 50 == 0) {
                    shakeHands(socket);
                }
            }
            if (host == 2) {
                await().until(() -> isTurnedAwayByHttps(2));
            }
        }
        await().until(() -> isTurnedAwayByHttps(6));
        sockets.close();
        await().until(() -> !isTurnedAwayByHttps(2));
    }

    @Test
    void anIdleConnectionIsClosedAndItsUploadIsLeftCut() throws Exception {
        home.with("limits: { idle-time: 2s }").feed("account", FETCHED);
        gateway.start();
        Socket https = open(gateway.httpsPort(), 1);
        await().ignoreExceptions().atMost(PATIENCE).untilAsserted(() -> {
            Client client = gateway.login("CBS");
            client.write(client.create(PATH), 0, "1|1\n");
        });
        Receipt cut = home.awaitReceipt(PATH, receipt -> receipt.message() != null);
        assertThat(Texts.english(cut.message())).contains("interrupted after 4 bytes");
        assertThat(https.getInputStream().readAllBytes()).hasSizeLessThan(100);
    }

    @Test
    void aConnectionHasTenChannels() throws IOException {
        start(FETCHED);
        ClientSession session = login("CBS");
        for (int count = 0; count < 10; count++) {
            SftpClientFactory.instance().createSftpClient(session);
        }
        assertThatThrownBy(() -> SftpClientFactory.instance().createSftpClient(session))
                .isInstanceOf(IOException.class);
    }

    @Test
    void openFilesAreCappedForAChannelAndForASystem() throws IOException {
        start(FETCHED);
        assertThatThrownBy(() -> source.sftp().openDir("/missing")).hasMessageContaining("No such file");
        List<Client> clients = List.of(source, gateway.login("CBS"), gateway.login("CBS"), gateway.login("CBS"));
        List<SftpClient.Handle> handles = new ArrayList<>();
        for (Client client : clients) {
            for (int count = 0; count < 256; count++) {
                handles.add(client.sftp().openDir("/"));
            }
            assertThatThrownBy(() -> client.create(PATH)).hasMessageContaining("256 files open");
        }
        Client fifth = gateway.login("CBS");
        assertThatThrownBy(() -> fifth.create(PATH)).hasMessageContaining("CBS has 1024 files open");
        assertThat(gateway.login("EDW").list("/")).contains("CBS");

        source.sftp().close(handles.get(0));
        fifth.create(PATH);
        assertThatThrownBy(() -> fifth.list("/")).hasMessageContaining("CBS has 1024 files open");
        source.close();
        await().ignoreExceptions().until(() -> fifth.list("/").contains("CBS"));
    }

    @Test
    void aConnectionHasOnlySoManyTries() throws Exception {
        start(FETCHED);
        assertThat(afterWrongKeys(15).verify(PATIENCE).isSuccess()).isTrue();
        assertThatThrownBy(() -> afterWrongKeys(25).verify(PATIENCE))
                .hasMessageContaining("Too many authentication failures");
    }

    @Test
    void aPasswordIsNotCheckedOnAThreadThatMovesBytes() throws IOException {
        home.system("CRM", "password-hash: '$2y$13$" + ".".repeat(53) + "'");
        start(FETCHED);
        ClientSession guesser = connect("CRM");
        guesser.addPasswordIdentity("guess");
        AuthFuture guess = guesser.auth();
        List<String> threads = await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(CapsTest::threadsInBcrypt, found -> !found.isEmpty());
        assertThat(threads).allMatch(name -> name.startsWith("sftp-password"));
        assertThatThrownBy(() -> guess.verify(PATIENCE)).hasMessageContaining("authentication");
    }

    private static List<String> threadsInBcrypt() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> Arrays.toString(thread.getValue()).contains("BCrypt"))
                .map(thread -> thread.getKey().getName())
                .toList();
    }

    private AuthFuture afterWrongKeys(int count) throws Exception {
        ClientSession session = connect("CBS");
        for (int key = 0; key < count; key++) {
            session.addPublicKeyIdentity(KeyUtils.generateKeyPair(KeyPairProvider.ECDSA_SHA2_NISTP256, 256));
        }
        session.addPublicKeyIdentity(SshKeys.read(home.key("CBS")));
        return session.auth();
    }

    /** Opens connections that say nothing, and counts those that the SSH port greets. */
    private int greeted(int host, int connections) throws IOException {
        int greeted = 0;
        for (int count = 0; count < connections; count++) {
            greeted += open(gateway.port(), host).getInputStream().read() == 'S' ? 1 : 0;
        }
        return greeted;
    }

    private boolean isTurnedAwayByHttps(int host) {
        try (Socket socket = open(gateway.httpsPort(), host)) {
            shakeHands(socket);
            return false;
        } catch (IOException e) {
            return true;
        }
    }

    private void shakeHands(Socket socket) throws IOException {
        SSLSocket secure = (SSLSocket) TlsTrust.context(tls.certificate())
                .getSocketFactory()
                .createSocket(socket, "127.0.0.1", socket.getPort(), true);
        sockets.register(secure).startHandshake();
    }

    /** Connects to one of the gateway's ports from 127.0.0.{@code host}. */
    private Socket open(int port, int host) throws IOException {
        InetAddress from = InetAddress.getByAddress(new byte[] {127, 0, 0, (byte) host});
        Socket socket = sockets.register(new Socket(InetAddress.getLoopbackAddress(), port, from, 0));
        socket.setSoTimeout((int) PATIENCE.toMillis());
        return socket;
    }
}
