package io.batchgate.naming;

import java.time.LocalDate;

/** A feed's business dates: its calendar's days or, for a longer period, each period's last day. */
public record Schedule(Frequency frequency, BusinessCalendar calendar) {
    public boolean has(LocalDate date) {
        return frequency == Frequency.D ? calendar.has(date) : frequency.endsOn(date);
    }

    /** The first business date after the period that this day lies in. */
    public LocalDate after(LocalDate date) {
        LocalDate periodEnd = frequency == Frequency.D ? date : firstFrom(date, 1);
        return firstFrom(periodEnd.plusDays(1), 1);
    }

    /** The last business date before this day. */
    public LocalDate before(LocalDate date) {
        return firstFrom(date.minusDays(1), -1);
    }

    private LocalDate firstFrom(LocalDate start, int step) {
        LocalDate date = start;
        while (!has(date)) {
            date = date.plusDays(step);
        }
        return date;
    }
}
