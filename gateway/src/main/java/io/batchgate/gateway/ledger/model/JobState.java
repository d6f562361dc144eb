package io.batchgate.gateway.ledger.model;

import io.batchgate.message.Message;
import io.batchgate.message.Translatable;
import java.util.Locale;

/** How a job stands for one business date. */
public enum JobState implements Translatable {
    WAITING(Status.EXPECTED),
    LATE(Status.LATE),
    PENDING(Status.RUNNING),
    RUNNING(Status.RUNNING),
    RETRYING(Status.RETRYING),
    HELD(Status.HELD),
    SKIPPED(Status.SKIPPED),
    FAILED(Status.FAILED),
    DONE(Status.DONE);

    private final Status status;

    JobState(Status status) {
        this.status = status;
    }

    /** The same state among those of files, as the board shows it. A pending run of a paused job is not on its way. */
    public Status status(boolean paused) {
        return paused && this == PENDING ? Status.EXPECTED : status;
    }

    public boolean isOver() {
        return status.isOver();
    }

    /** Whether nothing more will happen without a person. */
    public boolean isFinal() {
        return isOver() || this == FAILED;
    }

    @Override
    public Message message() {
        return Message.ofConstant("ledger.job-state", this);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
