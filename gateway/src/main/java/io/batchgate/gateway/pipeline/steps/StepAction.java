package io.batchgate.gateway.pipeline.steps;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.store.StoredBlob;
import java.io.IOException;

/** Does one kind of step. */
public interface StepAction {
    /**
     * A step that a worker has taken, with its file and version.
     *
     * @param target what the settings say of the file's target now
     *
     */
    record Work(Step step, TrackedFile file, Version version, FeedDefinition definition, Target target, Fence fence) {

        public StoredBlob content() {
            return requireNonNull(version.content());
        }

        public int number() {
            return requireNonNull(version.number());
        }
    }

    /** Throws for a fault of the gateway's own, after which the step is tried again. */
    Outcome perform(Work work) throws IOException;

    /** Is told, before the next try, that one was taken from a gateway which may be frozen rather than dead. */
    default void takenOver(Step step) {}

    /** Whether it may start again when nobody knows how its last try ended. */
    boolean isRepeatable(Step step, Target target);
}
