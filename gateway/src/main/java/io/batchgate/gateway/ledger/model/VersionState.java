package io.batchgate.gateway.ledger.model;

import java.util.Locale;
import java.util.Set;

/** Where a version is in its life cycle, and which state may follow which. */
public enum VersionState {
    WAITING,
    CHECKING,
    REJECTED,
    ACCEPTED,
    /** It has the accepted version's content, and so changed nothing. */
    REPEATED,
    /** An operator has taken the file back. */
    WITHDRAWN,
    /** Its sender replaced or deleted it while it waited for its control file. */
    ABANDONED;

    /** The states from which a version may enter this one. */
    public Set<VersionState> predecessors() {
        return switch (this) {
            case WAITING, REJECTED, ACCEPTED, REPEATED -> Set.of(CHECKING);
            case CHECKING -> Set.of(WAITING, CHECKING, REJECTED);
            case WITHDRAWN -> Set.of(ACCEPTED, REPEATED);
            case ABANDONED -> Set.of(WAITING);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
