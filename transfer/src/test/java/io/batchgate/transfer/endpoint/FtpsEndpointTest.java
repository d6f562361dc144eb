package io.batchgate.transfer.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.batchgate.transfer.testing.EndpointConformance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FtpsEndpointTest extends EndpointConformance {
    private static Path keyStore;
    private static Path certificate;

    private ApacheFtp server;

    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws Exception {
        keyStore = folder.resolve("server.p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(Splitter.on(' ')
                .splitToList("-genkeypair -alias server -keyalg EC -dname CN=partner -ext san=ip:127.0.0.1"));
        command.addAll(List.of("-storepass", ApacheFtp.PASSWORD, "-keystore", keyStore.toString()));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(keyStore.toFile(), ApacheFtp.PASSWORD.toCharArray());
        certificate = Files.write(
                folder.resolve("server.crt"), keys.getCertificate("server").getEncoded());
    }

    @BeforeEach
    void start(@TempDir Path home) throws Exception {
        server = new ApacheFtp(home, keyStore);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Override
    protected Endpoint open() throws IOException {
        return open("127.0.0.1", certificate);
    }

    @Test
    void refusesAnUnknownIssuer() {
        assertThatThrownBy(() -> open("127.0.0.1", null)).hasMessageContainingAll("not trusted", "set 'ca'");
    }

    @Test
    void refusesACertificateForAnotherHost() {
        assertThatThrownBy(() -> open("localhost", certificate)).hasMessageContaining("not trusted for localhost");
    }

    @Test
    void refusesAServerThatWouldSendFilesInTheClear() {
        server.answer("PROT", 534, "Not allowed");

        assertThatThrownBy(this::open).hasMessageContaining("PROT P");
    }

    private Endpoint open(String host, Path ca) throws IOException {
        return Endpoints.open(ApacheFtp.settings("ftps", host, server.port(), ApacheFtp.PASSWORD, ca));
    }
}
