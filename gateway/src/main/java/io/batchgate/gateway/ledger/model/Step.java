package io.batchgate.gateway.ledger.model;

import io.batchgate.message.Message;
import io.batchgate.message.Translatable;
import java.time.Instant;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One thing that follows a version's acceptance, or its withdrawal.
 *
 * @param pool steps of one pool share its workers, so that a slow database holds up no other
 * @param attemptId is the same for every try, and differs after a rerun and in every other ledger
 * @param current false once newer steps of its file have taken its place
 * @param worker the task that runs it now
 * @param slot which of its target's loads it belongs to
 */
public record Step(
        long id,
        long fileId,
        long versionId,
        Kind kind,
        String name,
        String pool,
        String attemptId,
        boolean current,
        State state,
        Approval approval,
        @Nullable Message message,
        @Nullable Long rows,
        int failures,
        @Nullable String worker,
        int slot) {
    public Receipt.StepReport report(@Nullable Message shown) {
        return new Receipt.StepReport(kind, name, state, rows, shown);
    }

    public enum Kind implements Translatable {
        LOAD,
        RUN,
        HTTP,
        DELIVER,
        /** Takes a withdrawn version's rows back out. */
        UNLOAD,
        /** Writes a derived file. Its version is the original's, and the file's other steps begin once it is done. */
        DERIVE;

        @Override
        public Message message() {
            return Message.ofConstant("ledger.step-kind", this);
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public enum State implements Translatable {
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

        @Override
        public Message message() {
            return Message.ofConstant("ledger.step-state", this);
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What a person has had to do with a step. */
    public enum Approval {
        NONE,
        /** It belongs to a correction, and its feed holds those. */
        AWAITED,
        RERUN,
        /** It goes on in spite of what held it. */
        RELEASED
    }

    /**
     * A step that a version is to get.
     *
     * @param mutex steps with the same one run one at a time
     */
    public record Plan(
            Kind kind, String name, String pool, @Nullable String mutex, String attemptId, int slot) {
        public static Plan of(Kind kind, String name, String pool, @Nullable String mutex, int slot) {
            return new Plan(kind, name, pool, mutex, UUID.randomUUID().toString(), slot);
        }
    }

    /**
     * One start of a command, request or script.
     *
     * @param exitCode the status of a request; null if it did not start, or was ended
     */
    public record Attempt(
            Instant started, Instant ended, @Nullable Integer exitCode, Message output) {}
}
