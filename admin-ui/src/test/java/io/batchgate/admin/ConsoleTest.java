package io.batchgate.admin;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Gives the tests of a class one {@link ConsoleFixture} to share. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsoleTest {
    ConsoleFixture fixture;

    @BeforeAll
    final void start(@TempDir Path folder) throws IOException {
        fixture = new ConsoleFixture(folder);
    }

    @AfterAll
    final void stop() throws IOException {
        fixture.close();
    }
}
