package io.batchgate.gateway.ledger;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One thing that follows a version's acceptance.
 *
 * @param lane steps of one lane share its workers, so that a slow database holds up no other
 * @param attemptId is the same for every try, and differs in every other ledger
 * @param worker the task that runs it now
 */
public record Step(
        long id,
        long fileId,
        long versionId,
        Kind kind,
        String name,
        String lane,
        String attemptId,
        State state,
        @Nullable String message,
        @Nullable Long rows,
        int failures,
        @Nullable String worker) {

    public enum Kind {
        LOAD,
        RUN,
        DELIVER
    }

    public enum State {
        PENDING,
        RUNNING,
        RETRYING,
        HELD,
        SKIPPED,
        FAILED,
        DONE;

        public boolean isOver() {
            return this == DONE || this == SKIPPED;
        }
    }

    /** A step that a version is to get. */
    public record Plan(Kind kind, String name, String lane, String attemptId) {
        public static Plan of(Kind kind, String name, String lane) {
            return new Plan(kind, name, lane, UUID.randomUUID().toString());
        }
    }

    /**
     * One start of a step's command.
     *
     * @param exitCode null if it did not start, or was ended
     */
    public record Attempt(
            Instant started, Instant ended, @Nullable Integer exitCode, String output) {}
}
