package io.batchgate.weeks.model;

/** Something that the gateway did and must not. */
public record Finding(Kind kind, String detail) {
    public enum Kind {
        WRONG_TABLE,
        /** A value that no file wrote is gone. */
        LOST_VALUE,
        NEEDLESS_HOLD,
        MISSING_HOLD,
        FAILED_STEP,
        MISSING_STEP,
        NEVER_QUIET,
        JOB_SAW_OTHER_DATE,
        WRONG_TOTAL,
        /** A job is done although a date is missing, or is not although none is. */
        WRONG_JOB_STATE,
        WRONG_CHANGES,
        /** Settings that let one feed wipe another's rows were taken. */
        UNSAFE_SETTINGS,
        /** The gateway refused what it should do, or the test itself broke. */
        ERROR
    }

    @Override
    public String toString() {
        return kind + ": " + detail;
    }
}
