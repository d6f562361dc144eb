package io.batchgate.gateway.steps;

import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TrackedFile;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Which of a file's steps is next. It works inside a transaction. */
public final class StepSequence {

    private StepSequence() {}

    /** Gives a newly accepted version its steps, in the place of what older versions have left to do. */
    public static void begin(
            Books books, TrackedFile file, long versionId, List<Step.Plan> plans, Predicate<Step> takenAtOnce) {
        plans.forEach(plan -> books.steps().add(file, versionId, plan));
        advance(books, file.id(), takenAtOnce);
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
