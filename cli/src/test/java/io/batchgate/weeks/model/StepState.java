package io.batchgate.weeks.model;

/** How a file's load or unload stands once things are quiet. */
public enum StepState {
    DONE,
    SKIPPED,
    HELD,
    FAILED,
    /** Its feed is paused. */
    PENDING,
    /** It waits behind the held step of its file's other load. */
    BLOCKED,
    /** The ledger has no such step. */
    ABSENT;

    boolean isOver() {
        return this == DONE || this == SKIPPED;
    }
}
