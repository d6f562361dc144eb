package io.batchgate.transfer.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.message.Language;
import io.batchgate.message.Message;
import io.batchgate.transfer.testing.EndpointConformance;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.apache.commons.io.input.NullInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FtpEndpointTest extends EndpointConformance {
    private ApacheFtp server;

    @BeforeEach
    void start(@TempDir Path home) throws Exception {
        server = new ApacheFtp(home, null);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Override
    protected Endpoint open() throws IOException {
        return Endpoints.open(settings("ftp", ApacheFtp.PASSWORD));
    }

    @Test
    void explainsARefusedLoginWithoutThePassword() {
        server.answer("PASS", 530, "guess-1 is wrong");

        assertThatThrownBy(() -> Endpoints.open(settings("ftp", "guess-1")))
                .hasMessageContaining("refused the login of hq")
                .hasMessageNotContaining("guess-1")
                .extracting(failure -> Message.from(failure).render(Language.CHINESE))
                .isEqualTo("partner：无法连接：服务器拒绝了用户 hq 的登录（530 *** is wrong）；请检查用户名和密码");
    }

    @Test
    void neverFallsBackToTheClear() {
        assertThatThrownBy(() -> Endpoints.open(settings("ftps", ApacheFtp.PASSWORD)))
                .hasMessageContaining("offers no TLS");
    }

    @Test
    void explainsAFullDisk() {
        server.answer("STOR", 452, "Insufficient storage space");

        assertThatThrownBy(() -> AtomicUpload.put(endpoint(), new byte[1], "file"))
                .hasMessageContaining("disk may be full");
    }

    @Test
    void takesNoFailedListingForAnEmptyOne() throws Exception {
        AtomicUpload.put(endpoint(), new byte[1], "file");
        server.answer("MLSD", 450, "Busy");

        assertThatThrownBy(() -> endpoint().list("")).isInstanceOf(EndpointException.class);
    }

    @Test
    void listsExactTimesOnAnOldServer() throws Exception {
        server.answer("FEAT", 500, "Unknown command");
        Instant time = Instant.parse("2019-06-20T01:02:03Z");
        AtomicUpload.put(endpoint(), new byte[1], "a/.b c");
        endpoint().setModified("a/.b c", time);

        assertThat(endpoint().list("a")).containsExactly(new RemoteFile(".b c", false, 1, time));
    }

    @Test
    void deletesAnEmptyFolderThatItHasListed() throws Exception {
        AtomicUpload.put(endpoint(), new byte[1], "a/b");
        endpoint().delete("a/b");
        assertThat(endpoint().list("a")).isEmpty();

        endpoint().delete("a");

        assertThat(endpoint().list("")).isEmpty();
    }

    @Test
    void refusesANameThatWouldBeASecondCommand() {
        assertThatThrownBy(() -> endpoint().stat("a\r\nDELE b")).hasMessageContaining("line break");
    }

    @Test
    void givesUpOnAServerThatTakesNoData() throws Exception {
        try (ServerSocket deaf = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = deaf.getLocalPort();
            server.answer("PASV", 227, "Entering Passive Mode (127,0,0,1," + port / 256 + "," + port % 256 + ")");
            server.answer("STOR", 150, "Go ahead");
            URI url = settings("ftp", "").url();
            try (Endpoint endpoint = Endpoints.open(new EndpointSettings(
                    "partner", url, null, null, ApacheFtp.PASSWORD, null, null, Duration.ofSeconds(1)))) {
                assertThatThrownBy(() -> endpoint.write("file", 0, new NullInputStream(1 << 30), 1 << 30))
                        .hasMessageContainingAll("cannot write", "has not answered");
            }
        }
    }

    private EndpointSettings settings(String scheme, String password) {
        return ApacheFtp.settings(scheme, "127.0.0.1", server.port(), password, null);
    }
}
