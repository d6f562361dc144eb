package io.batchgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.testing.Samples;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenCommandTest {
    @Test
    void eachTokenIsNewAndComesWithItsHash(@TempDir Path folder) {
        String printed = Invocation.of(folder, "", "token").out(0);
        String token = printed.lines().findFirst().orElseThrow().replace("token: ", "");
        assertThat(token).matches("bg_[\\w-]{43}");
        assertThat(printed).endsWith("token-hash: " + Samples.sha256(token) + "\n");
        assertThat(Invocation.of(folder, "", "token").out(0)).doesNotContain(token);
    }
}
