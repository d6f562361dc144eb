package io.batchgate.naming;

import java.util.Optional;

/** Whether a file holds everything, or only what changed. */
public enum Extent {
    ALL,
    ADD;

    /** The extent that a name spells this way. {@code INC} is another spelling of {@code ADD}. */
    public static Optional<Extent> parse(String text) {
        return switch (text) {
            case "ALL" -> Optional.of(ALL);
            case "ADD", "INC" -> Optional.of(ADD);
            default -> Optional.empty();
        };
    }
}
