package io.batchgate.naming;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.Optional;

/** How often a feed's files come, or a job runs. */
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

    /** The first day of the period that this day lies in. */
    public LocalDate startOf(LocalDate date) {
        return switch (this) {
            case D -> date;
            case W -> date.with(DayOfWeek.MONDAY);
            case M -> date.withDayOfMonth(1);
            case Q -> date.with(IsoFields.DAY_OF_QUARTER, 1);
            case Y -> date.withDayOfYear(1);
        };
    }

    /** The last day of the period that this day lies in. */
    public LocalDate endOf(LocalDate date) {
        LocalDate end = date;
        while (!endsOn(end)) {
            end = end.plusDays(1);
        }
        return end;
    }
}
