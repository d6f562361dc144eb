package io.batchgate.gateway.settings;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What feeds and jobs alike say about the people who look after them.
 *
 * @param holdsCorrections whether a correction waits for {@code release}
 */
public record Care(@Nullable String owner, Severity severity, boolean holdsCorrections) {
    static final List<String> KEYS = List.of("owner", "severity", "corrections", "calendar");

    public enum Severity {
        INFO,
        WARNING,
        CRITICAL
    }

    static Care read(Section section) {
        return new Care(
                section.text("owner"),
                section.optional("severity", Values.oneOf(Severity.class)).orElse(Severity.WARNING),
                section.optional("corrections", Values.oneOf("choice", List.of("apply", "hold")))
                        .equals(Optional.of("hold")));
    }
}
