package io.batchgate.admin.requests;

import io.batchgate.gateway.service.queries.Action;
import java.util.Optional;

/** What an operator can do to a file, feed or job. */
public enum ActionType {
    RERUN,
    RECHECK,
    RELEASE,
    REJECT,
    WITHDRAW,
    SKIP,
    UNSKIP,
    PAUSE,
    RESUME;

    public static ActionType of(Action action) {
        return action == Action.EXTRACT ? RERUN : valueOf(action.name());
    }

    /** Empty for those that change no file or date. */
    public Optional<Action> action() {
        return takesDate() ? Optional.of(Action.valueOf(name())) : Optional.empty();
    }

    /** Whether it takes a business date when it is done to a feed or job. */
    public boolean takesDate() {
        return this != PAUSE && this != RESUME;
    }
}
