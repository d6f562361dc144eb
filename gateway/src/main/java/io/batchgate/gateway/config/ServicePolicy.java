package io.batchgate.gateway.config;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What feeds and jobs alike say about their deadline, and the people who look after them.
 *
 * @param holdsCorrections whether a correction waits for {@code release}
 * @param since the first business date that is due; null for the day on which it was added
 */
public record ServicePolicy(
        @Nullable String owner,
        Severity severity,
        boolean holdsCorrections,
        @Nullable RelativeTime due,
        @Nullable LocalDate since) {
    static final List<String> KEYS = List.of("owner", "severity", "corrections", "calendar", "due", "since");

    public enum Severity {
        INFO,
        WARNING,
        CRITICAL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static ServicePolicy read(Section section) {
        return new ServicePolicy(
                section.optional("owner", ServicePolicy::owner).orElse(null),
                section.optional("severity", Values.oneOf(Severity.class)).orElse(Severity.WARNING),
                section.optional("corrections", Values.oneOf("choice", List.of("apply", "hold")))
                        .equals(Optional.of("hold")),
                section.optional("due", RelativeTime::parse).orElse(null),
                section.optional("since", Values::date).orElse(null));
    }

    /** Where the owner is mailed. An owner such as a team's name has no address. */
    public List<String> ownerAddresses() {
        return owner != null && owner.contains("@") ? AlertRoute.addresses(owner) : List.of();
    }

    private static String owner(String text) {
        if (text.contains("@")) {
            AlertRoute.addresses(text);
        }
        return text;
    }
}
