package io.batchgate.gateway.triggers;

import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.settings.Home;
import io.batchgate.gateway.settings.Target;
import io.batchgate.gateway.steps.StepAction;
import io.batchgate.gateway.store.Store;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Parts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** Starts a target's own command, such as an existing loader, on an accepted version. */
public final class RunAction implements StepAction {
    private final Home home;
    private final Ledger ledger;
    private final Store store;
    private final Clock clock;

    public RunAction(Home home, Ledger ledger, Store store, Clock clock) {
        this.home = home;
        this.ledger = ledger;
        this.store = store;
        this.clock = clock;
    }

    @Override
    public Outcome perform(Work work) throws IOException {
        Target.RunSettings run = work.target().run();
        if (run == null) {
            return Outcome.of(Step.State.SKIPPED, "the target no longer has a command");
        }
        Step.Attempt attempt = attempt(work, run);
        int attempts = ledger.write(books -> {
            books.steps().addAttempt(work.step().id(), attempt);
            return books.steps().attempts(work.step().id()).size();
        });
        if (attempt.exitCode() != null && run.okExit().contains(attempt.exitCode())) {
            return Outcome.done(null);
        }
        String what = attempt.exitCode() == null
                ? "the command could not start, or ran past its timeout"
                : "the command exited with " + attempt.exitCode();
        return Outcome.of(
                attempts <= run.retries() ? Step.State.RETRYING : Step.State.FAILED,
                what + "; 'batchgate show' prints its output");
    }

    @Override
    public boolean isRepeatable(Target target) {
        return target.run() != null && target.run().idempotent();
    }

    private Step.Attempt attempt(Work work, Target.RunSettings run) throws IOException {
        FilePath path = work.file().path();
        Path folder = Files.createTempDirectory(store.scratch(), "run");
        try {
            // A link has the file's real name, and the command can move or delete it without harm.
            store.protect(work.content().blob());
            Path file = Files.createLink(
                    folder.resolve(path.fileName()), store.path(work.content().blob()));
            Placeholders placeholders = new Placeholders(Map.of(
                    "file", file.toString(),
                    "path", path.toString(),
                    "feed", work.file().feed(),
                    "date", Parts.format(path.folder().date()),
                    "extent", path.extent().name(),
                    "version", Integer.toString(work.number())));
            return ExternalCommand.run(
                    run.command().stream().map(placeholders::fill).toList(),
                    home.folder(),
                    run.timeout(),
                    folder.resolve("output"),
                    clock);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
