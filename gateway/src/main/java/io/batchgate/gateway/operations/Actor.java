package io.batchgate.gateway.operations;

import org.jspecify.annotations.Nullable;

/** Who intervenes, and why. */
public record Actor(String name, @Nullable String reason) {
    /** A line for the history, such as "withdrawn by ann: sent twice". */
    String did(String what) {
        return (what + " by " + name + (reason == null ? "" : ": " + reason)).replaceAll("\\p{Cc}", " ");
    }
}
