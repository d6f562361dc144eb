package io.batchgate.gateway.steps;

import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.settings.Target;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;

/** Which steps an accepted version gets, and which of a file's steps is next. It works inside a transaction. */
public final class StepSequence {
    static final String RUN_LANE = "run";

    private StepSequence() {}

    /** Gives a newly accepted version its steps, in the place of what older versions have left to do. */
    public static void begin(
            Books books,
            TrackedFile file,
            long versionId,
            Target target,
            String loadAttemptId,
            Predicate<Step> takenAtOnce) {
        Target.LoadSettings load = target.load();
        if (load != null) {
            String name = load.database() + "." + load.table();
            books.steps()
                    .add(
                            file,
                            versionId,
                            new Step.Plan(Step.Kind.LOAD, name, loadLane(load.database()), loadAttemptId));
        }
        Target.RunSettings run = target.run();
        if (run != null) {
            books.steps()
                    .add(
                            file,
                            versionId,
                            new Step.Plan(
                                    Step.Kind.RUN,
                                    run.command().get(0),
                                    RUN_LANE,
                                    UUID.randomUUID().toString()));
        }
        advance(books, file.id(), takenAtOnce);
    }

    public static String loadLane(String database) {
        return "load " + database;
    }

    /** Skips what older versions have left, and makes the accepted version's next step due unless a worker takes it. */
    static void advance(Books books, long fileId, Predicate<Step> takenAtOnce) {
        Long acceptedId = books.files().get(fileId).acceptedId();
        boolean blocked = false;
        for (Step step : books.steps().of(fileId)) {
            if (step.state().isOver()) {
                continue;
            }
            if (!Objects.equals(step.versionId(), acceptedId) && step.state() != Step.State.RUNNING) {
                books.steps().end(step.id(), Step.State.SKIPPED, "a newer version has taken its place", null);
                continue;
            }
            if (!blocked && step.state() == Step.State.PENDING && !takenAtOnce.test(step)) {
                books.steps().makeDue(step);
            }
            blocked = true;
        }
    }
}
