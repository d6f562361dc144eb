package io.batchgate.gateway;

import static io.batchgate.gateway.ledger.model.Receipt.State.DONE;
import static io.batchgate.gateway.ledger.model.Receipt.State.FAILED;
import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.gateway.testing.Samples.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.service.queries.FileReport;
import io.batchgate.gateway.service.queries.StatusQueries;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.gateway.testing.Texts;
import io.batchgate.naming.FilePath;
import io.batchgate.transfer.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A target's own command. */
class RunStepTest extends GatewayTest {
    @BeforeEach
    void needsAShell() {
        Programs.require("sh");
    }

    @Test
    void runsOncePerVersionWithItsWordsAsText() throws Exception {
        startWith(
                "run: [sh, -c, 'cat \"$1\" >> out; rm -f \"$1\"; echo \"$2\" >> out', sh, '{file}', '{date} v{version}; $(x)']");
        for (int round = 0; round < 2; round++) {
            source.drop(PATH, records(1));
            home.expect(PATH, DONE);
        }
        assertThat(home.home().folder().resolve("out")).hasContent(records(1) + "20190620 v1; $(x)");
        assertThat(gateway.login("EDW").get(PATH)).contains(records(1));
    }

    @Test
    void isRetriedAndThenFailsWithItsOutputKept() throws Exception {
        startWith("run: [sh, -c, 'echo no >&2; exit 3'], retries: 1");
        source.drop(PATH, records(1));
        assertThat(Texts.english(home.expect(PATH, FAILED).steps().get(0).message()))
                .contains("exited with 3");
        assertThat(new StatusQueries(home.write(), gateway.clock())
                        .show(FilePath.parse(PATH))
                        .attempts())
                .extracting(FileReport.Attempt::exitCode, attempt -> Texts.english(attempt.output()))
                .containsExactly(tuple(3, "no\n"), tuple(3, "no\n"));
    }

    @Test
    void aTimeoutEndsTheWholeProcessTree() throws Exception {
        startWith("run: [sh, -c, '(sleep 600 & echo $! > child); sleep 600'], timeout: 1s");
        source.drop(PATH, records(1));
        home.expect(PATH, FAILED);
        long child = Long.parseLong(
                Files.readString(home.home().folder().resolve("child")).strip());
        // A process that has ended but is not yet reaped has no command.
        await().until(() -> ProcessHandle.of(child)
                .flatMap(process -> process.info().command())
                .isEmpty());
    }

    private void startWith(String target) throws IOException {
        start(Samples.COLUMNS + "targets: { EDW: { " + target + " } }");
    }
}
