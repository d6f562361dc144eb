package io.batchgate.transfer.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.transfer.testing.EndpointConformance;
import io.batchgate.transfer.testing.FaultyProxy;
import io.batchgate.transfer.testing.OpenSsh;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.input.NullInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SftpEndpointTest extends EndpointConformance {
    private static OpenSsh server;

    @BeforeAll
    static void start() throws IOException {
        server = OpenSsh.start();
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @BeforeEach
    void empty() throws IOException {
        FileUtils.cleanDirectory(server.inbox().toFile());
    }

    @Override
    protected Endpoint open() throws IOException {
        return Endpoints.open(server.settings());
    }

    @Test
    void showsTheFingerprintThatItMet() {
        for (String hostKey : Arrays.asList(null, "SHA256:" + "A".repeat(43))) {
            assertThatThrownBy(() -> Endpoints.open(with(server.settings().key(), hostKey, null)))
                    .isInstanceOf(EndpointException.class)
                    .hasMessageContainingAll("partner", "host-key", server.fingerprint("ed25519"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ecdsa", "rsa"})
    void takesTheFingerprintOfAnyOfTheServersKeys(String type) throws IOException {
        try (Endpoint endpoint = Endpoints.open(with(server.settings().key(), server.fingerprint(type), null))) {
            assertThat(endpoint.list("")).isEmpty();
        }
    }

    @Test
    void aWriteThatGivesUpLeavesWholeWhatAnotherHasFinished() throws IOException {
        byte[] content = new byte[1000];
        InputStream overtaken = new InputStream() {
            @Override
            public int read() throws IOException {
                Files.move(
                        Files.write(server.inbox().resolve("draft"), content),
                        server.inbox().resolve("file"));
                throw new IOException("taken over");
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return read();
            }
        };

        assertThatThrownBy(() -> endpoint().write("draft", 0, overtaken, content.length))
                .hasMessage("taken over");

        assertThat(server.inbox().resolve("file")).hasBinaryContent(content);
    }

    @Test
    void explainsARefusedLogin() {
        assertThatThrownBy(() -> Endpoints.open(with(null, server.settings().hostKey(), "sesame")))
                .hasMessageContaining("refused the login")
                .hasMessageNotContaining("sesame");
    }

    @Test
    void unlocksAnEncryptedKey(@TempDir Path scratch) throws Exception {
        Path key = Files.copy(server.settings().key(), scratch.resolve("key"));
        new ProcessBuilder("ssh-keygen", "-p", "-a", "1", "-N", "sesame", "-f", key.toString())
                .start()
                .waitFor();
        String hostKey = server.settings().hostKey();

        Endpoints.open(with(key, hostKey, "sesame")).close();
        assertThatThrownBy(() -> Endpoints.open(with(key, hostKey, "wrong"))).hasMessageContaining("no private key");
        assertThatThrownBy(() -> Endpoints.open(with(key, hostKey, null))).hasMessageContaining("no private key");
    }

    @Test
    void explainsAFullDisk() throws Exception {
        Files.createSymbolicLink(server.inbox().resolve("full"), Path.of("/dev/full"));

        assertThatThrownBy(() -> endpoint().write("full", 0, new ByteArrayInputStream(new byte[1 << 20]), 1 << 20))
                .hasMessageContaining("disk may be full");
        assertThat(endpoint().list(""))
                .as("the connection lives, and links are left out")
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"connect", "list", "write"})
    void givesUpOnAStalledServer(String action) throws IOException {
        Endpoints.open(server.settings()).close();
        try (FaultyProxy line = new FaultyProxy(server.port())) {
            EndpointSettings usual = server.settings(line.port());
            EndpointSettings hasty = new EndpointSettings(
                    "partner", usual.url(), usual.key(), usual.hostKey(), null, null, null, Duration.ofSeconds(2));
            if (action.equals("connect")) {
                line.stall();
            }
            assertThatThrownBy(() -> {
                        try (Endpoint endpoint = Endpoints.open(hasty)) {
                            endpoint.write("file", 0, stalling(line, action.equals("write")), 8 << 20);
                            line.stall();
                            endpoint.list("");
                        }
                    })
                    .hasMessageContainingAll("cannot " + action, "has not answered for 2 s");
        }
    }

    @Test
    void neverEndsACutReadEarly() throws IOException {
        Files.write(server.inbox().resolve("file"), new byte[2 << 20]);
        try (FaultyProxy line = new FaultyProxy(server.port()).cutAfter(1 << 20);
                Endpoint endpoint = Endpoints.open(server.settings(line.port()));
                InputStream content = endpoint.read("file", 0)) {
            assertThatThrownBy(content::readAllBytes)
                    .isInstanceOf(EndpointException.class)
                    .hasMessageContaining("was lost");
        }
    }

    private static InputStream stalling(FaultyProxy line, boolean stalls) {
        return new NullInputStream(8 << 20) {
            @Override
            protected void processBytes(byte[] bytes, int offset, int length) {
                if (stalls) {
                    line.stall();
                }
            }
        };
    }

    private static EndpointSettings with(Path key, String hostKey, String password) {
        EndpointSettings usual = server.settings();
        return new EndpointSettings(usual.name(), usual.url(), key, hostKey, password, null, null, usual.timeout());
    }
}
