package io.batchgate.weeks.model;

/** How a file's load or unload stands once things are quiet. */
public enum StepState {
    DONE,
    SKIPPED,
    HELD,
    FAILED,
    /** Its feed is paused. */
    PENDING;

    boolean isOver() {
        return this == DONE || this == SKIPPED;
    }
}
