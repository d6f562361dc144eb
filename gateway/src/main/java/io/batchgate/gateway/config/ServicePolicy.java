package io.batchgate.gateway.config;

import io.batchgate.message.Message;
import io.batchgate.message.Translatable;
import io.batchgate.naming.BusinessCalendar;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What feeds and jobs alike say about their deadline, and the people who look after them.
 *
 * @param holdsCorrections whether a correction waits for {@code release}
 * @param since the first business date that is due; null for the day on which it was added
 * @param stuckAfter how long its work may run with no sign of progress
 */
public record ServicePolicy(
        @Nullable String owner,
        Severity severity,
        boolean holdsCorrections,
        @Nullable RelativeTime due,
        @Nullable LocalDate since,
        Duration stuckAfter) {
    /** The default of {@code stuckAfter}, and its least. */
    public static final Duration STUCK_AFTER = Duration.ofMinutes(30);

    static final SectionKeys KEYS = new SectionKeys("policy");
    private static final OptionalKey<String> OWNER = KEYS.optional("owner", ValueType.text(ServicePolicy::owner));
    private static final Key<Severity> SEVERITY =
            KEYS.withDefault("severity", ValueType.choice(Severity.values()), Severity.WARNING);
    private static final Key<Boolean> CORRECTIONS = KEYS.flag("corrections", "apply", "hold");
    private static final OptionalKey<BusinessCalendar> CALENDAR = KEYS.optional(
            "calendar",
            ValueType.reference((name, settings) -> settings.calendars().get(name)));
    private static final OptionalKey<RelativeTime> DUE = KEYS.optional("due", ValueType.RELATIVE_TIME);
    private static final OptionalKey<LocalDate> SINCE = KEYS.optional("since", ValueType.DATE);

    private static final OptionalKey<Duration> LONGER_STUCK_AFTER = KEYS.optional("stuck-after", ValueType.DURATION);

    public enum Severity implements Translatable {
        INFO,
        WARNING,
        CRITICAL;

        @Override
        public Message message() {
            return Message.ofConstant("config.severity", this);
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static ServicePolicy read(Section section) {
        Duration stuckAfter = section.getOrElse(LONGER_STUCK_AFTER, STUCK_AFTER);
        if (stuckAfter.compareTo(STUCK_AFTER) < 0) {
            throw section.error(
                    LONGER_STUCK_AFTER, Message.of("config.stuck-after-too-short", STUCK_AFTER.toMinutes()));
        }
        return new ServicePolicy(
                section.get(OWNER),
                section.get(SEVERITY),
                section.get(CORRECTIONS),
                section.get(DUE),
                section.get(SINCE),
                stuckAfter);
    }

    static BusinessCalendar calendar(Section section) {
        return section.getOrElse(CALENDAR, BusinessCalendar.EVERY_DAY);
    }

    /** Whether {@code since} is set, and later than this date. */
    public boolean beginsAfter(LocalDate date) {
        return since != null && since.isAfter(date);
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
