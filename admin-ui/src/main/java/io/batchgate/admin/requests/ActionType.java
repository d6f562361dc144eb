package io.batchgate.admin.requests;

import io.batchgate.gateway.service.queries.Action;

/** What an operator can do to a file, feed or job. */
public enum ActionType {
    RERUN,
    RECHECK,
    RELEASE,
    WITHDRAW,
    SKIP,
    PAUSE,
    RESUME;

    public static ActionType of(Action action) {
        return valueOf(action.name());
    }

    /** Whether it takes a business date when it is done to a feed or job. */
    public boolean takesDate() {
        return this != PAUSE && this != RESUME;
    }
}
