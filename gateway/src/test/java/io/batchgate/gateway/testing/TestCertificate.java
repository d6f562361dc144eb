package io.batchgate.gateway.testing;

import com.google.common.base.Splitter;
import io.batchgate.transfer.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A self-signed certificate for 127.0.0.1 and its key, as PEM files. The certificate is also a client's {@code ca}. */
public record TestCertificate(Path certificate, Path key) {
    /** Makes a new one each time, in a folder of its own below the given one. */
    public static TestCertificate make(Path folder) {
        try {
            Path own = Files.createTempDirectory(Files.createDirectories(folder), "tls");
            TestCertificate made = new TestCertificate(own.resolve("cert.pem"), own.resolve("key.pem"));
            List<String> command =
                    new ArrayList<>(List.of(Programs.require("openssl").toString()));
            command.addAll(Splitter.on(' ')
                    .splitToList("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
                            + " -subj /CN=test -addext subjectAltName=IP:127.0.0.1"));
            command.addAll(List.of("-keyout", made.key.toString(), "-out", made.certificate.toString()));
            Run.successfully("", command);
            return made;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** The line of batchgate.yaml that opens the exchange port on a free port. */
    public String settings() {
        return "https: { listen: '127.0.0.1:0', certificate: '%s', key: '%s' }".formatted(certificate, key);
    }
}
