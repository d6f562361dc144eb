package io.batchgate.gateway.pipeline.steps;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.store.StoredBlob;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Does one kind of step. */
public interface StepAction {
    /**
     * A step that a worker has taken, with its file and version.
     *
     * @param target what the settings say of the file's target now
     * @param isOwn asks the ledger whether this try is still the step's
     */
    record Work(
            Step step,
            TrackedFile file,
            Version version,
            FeedDefinition definition,
            Target target,
            BooleanSupplier isOwn) {
        /** Goes before whatever others can see. A gateway that was frozen finds here that its step was taken over. */
        public void requireOwn() throws IOException {
            if (!isOwn.getAsBoolean()) {
                throw new IOException("another worker has taken this step over");
            }
        }

        public StoredBlob content() {
            return requireNonNull(version.content());
        }

        public int number() {
            return requireNonNull(version.number());
        }
    }

    /** How one try ended. A message says what to do, and holds no secret.
     *
     * @param logged the message without any field value
     */
    record Outcome(
            Step.State state,
            @Nullable String message,
            @Nullable String logged,
            @Nullable Long rows) {
        /** A try that was cut after it had got further, so that the next need not wait. */
        public static Outcome progressed(String message) {
            return new Outcome(Step.State.PENDING, message, message, null);
        }

        public static Outcome of(Step.State state, String message) {
            return new Outcome(state, message, message, null);
        }

        public static Outcome done(@Nullable Long rows) {
            return new Outcome(Step.State.DONE, null, null, rows);
        }
    }

    /** Throws for a fault of the gateway's own, after which the step is tried again. */
    Outcome perform(Work work) throws IOException;

    /** Is told, before the next try, that one was taken from a gateway which may be frozen rather than dead. */
    default void takenOver(Step step) {}

    /** Whether it may start again when nobody knows how its last try ended. */
    boolean isRepeatable(Step step, Target target);
}
