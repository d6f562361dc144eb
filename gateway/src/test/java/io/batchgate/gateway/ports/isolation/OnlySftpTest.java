package io.batchgate.gateway.ports.isolation;

import static io.batchgate.gateway.testing.Samples.FETCHED;
import static io.batchgate.gateway.testing.Samples.PATH;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.sshd.sftp.common.SftpConstants.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.sshd.client.channel.ClientChannel;
import org.apache.sshd.client.channel.ClientChannelEvent;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClientFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** What else SSH and SFTP could do, and the gateway does not. */
@DisabledIfSystemProperty(
        named = "batchgate.ledger",
        matches = "postgresql",
        disabledReason = "No ledger has a part in it")
class OnlySftpTest extends PortsFixture {
    @BeforeEach
    void startGateway() throws IOException {
        start(FETCHED);
    }

    @Test
    void noCommandOrShellRuns() throws IOException {
        Path trace = folder.resolve("trace");
        ClientSession session = login("CBS");
        for (ClientChannel channel : List.of(
                session.createExecChannel("touch " + trace),
                session.createExecChannel("scp -f /" + PATH),
                session.createShellChannel())) {
            ByteArrayOutputStream said = new ByteArrayOutputStream();
            channel.setOut(said);
            channel.setErr(said);
            channel.open().verify(PATIENCE);
            channel.waitFor(Set.of(ClientChannelEvent.CLOSED), PATIENCE);
            assertThat(said.toString(UTF_8)).startsWith("batchgate: this server offers only SFTP");
            assertThat(channel.getExitStatus()).isEqualTo(1);
        }
        assertThat(trace).doesNotExist();
    }

    @Test
    void nothingIsForwarded() throws IOException {
        ClientSession session = login("CBS");
        SshdSocketAddress anyPort = new SshdSocketAddress("127.0.0.1", 0);
        SshdSocketAddress ownPort = new SshdSocketAddress("127.0.0.1", gateway.httpsPort());
        assertThatThrownBy(() -> session.createDirectTcpipChannel(anyPort, ownPort)
                        .open()
                        .verify(PATIENCE))
                .hasMessageContaining("direct-tcpip");
        assertThatThrownBy(() -> session.startRemotePortForwarding(anyPort, ownPort))
                .hasMessageContaining("denied");
    }

    @Test
    void aChannelServesOneSubsystem() throws IOException {
        ClientSession session = login("EDW");
        SftpClient sftp = SftpClientFactory.instance().createSftpClient(session);
        for (int again = 0; again < 3; again++) {
            Buffer request = session.createBuffer(SshConstants.SSH_MSG_CHANNEL_REQUEST);
            request.putUInt(sftp.getClientChannel().getRecipient());
            request.putString("subsystem");
            request.putBoolean(false);
            request.putString("sftp");
            session.writePacket(request).verify(PATIENCE);
        }
        assertThat(sftp.stat("/").isDirectory()).isTrue();
        session.close();
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("sftp-EDW")));
    }

    @Test
    void thereAreNoLinksAndNoExtensionsThatCopyOrHash() throws IOException {
        source.put(PATH, "1|1\n");
        SftpProbes probes = new SftpProbes(source.sftp());
        String unsupported = "status " + SSH_FX_OP_UNSUPPORTED + " ";
        for (int type : List.of(SSH_FXP_READLINK, SSH_FXP_SYMLINK, SSH_FXP_LINK)) {
            assertThat(probes.ask(type, PATH, PATH + ".tmp")).startsWith(unsupported);
        }
        for (String extension : SftpProbes.EXTENSIONS) {
            assertThat(probes.ask(SSH_FXP_EXTENDED, extension, PATH, PATH + ".tmp"))
                    .startsWith(unsupported);
        }
    }

    @Test
    void aHandleMeansNothingOnAnotherChannel() throws IOException {
        ClientSession session = login("CBS");
        SftpClient owner = SftpClientFactory.instance().createSftpClient(session);
        SftpClient.Handle handle = owner.open(PATH, SftpClient.OpenMode.Write, SftpClient.OpenMode.Create);
        for (SftpClient other : List.of(
                SftpClientFactory.instance().createSftpClient(session),
                gateway.login("CRM").sftp())) {
            assertThatThrownBy(() -> other.write(handle, 0, new byte[9])).hasMessageContaining("not open");
            assertThatThrownBy(() -> other.read(handle, 0, new byte[9])).hasMessageContaining("not open");
            assertThatThrownBy(() -> other.stat(handle)).hasMessageContaining("not open");
            assertThatThrownBy(() -> other.close(handle)).hasMessageContaining("not open");
        }
        assertThat(owner.stat(handle).getSize()).isZero();
    }
}
