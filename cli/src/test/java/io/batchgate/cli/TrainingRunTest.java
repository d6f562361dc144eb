package io.batchgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class TrainingRunTest {
    /** The launcher hides a failure, such as a driver's class that needs a missing library. */
    @Test
    void theClassesOfALoadIntoPostgresAreArchived() throws IOException {
        assertThat(TrainingRun.loadDatabaseClasses())
                .extracting(Class::getName)
                .contains(
                        "org.postgresql.Driver",
                        "org.postgresql.core.v3.QueryExecutorImpl",
                        "io.batchgate.loader.postgresql.BinaryCopyEncoder",
                        "io.batchgate.gateway.pipeline.loading.RowRelay");
    }
}
