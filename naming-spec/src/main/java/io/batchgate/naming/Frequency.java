package io.batchgate.naming;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Optional;

/** How often a feed's files come. */
public enum Frequency {
    D,
    W,
    M,
    Q,
    Y;

    public static Optional<Frequency> parse(String text) {
        return Arrays.stream(values())
                .filter(value -> value.name().equals(text))
                .findFirst();
    }

    /** Whether a period ends on this day, which makes it a business date. Weeks end on Sunday. */
    public boolean endsOn(LocalDate date) {
        boolean monthEnd = date.getDayOfMonth() == date.lengthOfMonth();
        return switch (this) {
            case D -> true;
            case W -> date.getDayOfWeek() == DayOfWeek.SUNDAY;
            case M -> monthEnd;
            case Q -> monthEnd && date.getMonthValue() % 3 == 0;
            case Y -> monthEnd && date.getMonthValue() == 12;
        };
    }
}
