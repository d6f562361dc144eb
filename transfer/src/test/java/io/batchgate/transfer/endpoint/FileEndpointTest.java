package io.batchgate.transfer.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.transfer.testing.EndpointConformance;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileEndpointTest extends EndpointConformance {
    @TempDir
    Path root;

    @Override
    protected Endpoint open() {
        return Endpoints.local(root);
    }

    @Test
    void followsNoLink(@TempDir Path outside) throws Exception {
        Files.writeString(outside.resolve("secret"), "x");
        Files.createSymbolicLink(root.resolve("link"), outside);

        assertThat(endpoint().list("")).isEmpty();
        assertThatThrownBy(() -> endpoint().read("link/secret", 0)).hasMessageContaining("link");
        assertThatThrownBy(() -> AtomicUpload.put(endpoint(), new byte[1], "link/new"))
                .hasMessageContaining("link");
    }
}
