package io.batchgate.gateway.service.queries;

import java.util.Locale;

/** What an operator can do to a file, or to a job's date. */
public enum Action {
    RERUN,
    RECHECK,
    RELEASE,
    WITHDRAW,
    SKIP;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
