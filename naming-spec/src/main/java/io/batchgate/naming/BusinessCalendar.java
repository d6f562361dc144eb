package io.batchgate.naming;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Set;

/**
 * Which days are business dates.
 *
 * @param workingDays further business dates, such as a Saturday that makes up for a holiday
 */
public record BusinessCalendar(boolean weekends, Set<LocalDate> holidays, Set<LocalDate> workingDays) {
    public static final BusinessCalendar EVERY_DAY = new BusinessCalendar(true, Set.of(), Set.of());
    public static final BusinessCalendar WEEKDAYS = new BusinessCalendar(false, Set.of(), Set.of());

    public boolean has(LocalDate date) {
        boolean weekend = date.getDayOfWeek() == DayOfWeek.SATURDAY || date.getDayOfWeek() == DayOfWeek.SUNDAY;
        return workingDays.contains(date) || (!holidays.contains(date) && (weekends || !weekend));
    }
}
