package io.batchgate.gateway.service.queries;

import java.util.Locale;

/** What an operator can do to a file, or to a job's date. */
public enum Action {
    RERUN,
    /** A rerun of the feed's extract, for all of its targets. */
    EXTRACT,
    RECHECK,
    RELEASE,
    REJECT,
    WITHDRAW,
    SKIP,
    UNSKIP;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
