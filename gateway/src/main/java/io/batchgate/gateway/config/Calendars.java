package io.batchgate.gateway.config;

import static java.util.Objects.requireNonNull;

import io.batchgate.message.Message;
import io.batchgate.naming.BusinessCalendar;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The calendars that feeds and jobs can name. */
record Calendars(Map<String, BusinessCalendar> byName) {
    static final SectionKeys KEYS = new SectionKeys("calendar");
    private static final Key<Boolean> WEEKENDS = KEYS.flag("weekends");
    private static final Key<List<LocalDate>> HOLIDAYS = KEYS.list("holidays", ValueType.DATE);
    private static final Key<List<LocalDate>> WORKING_DAYS = KEYS.list("working-days", ValueType.DATE);

    static Calendars read(NamedValues<Section> calendars) {
        Map<String, BusinessCalendar> byName =
                new TreeMap<>(Map.of("daily", BusinessCalendar.EVERY_DAY, "weekdays", BusinessCalendar.WEEKDAYS));
        for (String name : calendars.names()) {
            Section calendar = calendars.get(name);
            Set<LocalDate> holidays = Set.copyOf(calendar.get(HOLIDAYS));
            Set<LocalDate> workingDays = Set.copyOf(calendar.get(WORKING_DAYS));
            byName.put(name, new BusinessCalendar(calendar.get(WEEKENDS), holidays, workingDays));
        }
        return new Calendars(byName);
    }

    BusinessCalendar get(String name) {
        return requireNonNull(byName.get(Values.oneOf(Message.of("config.kind.calendar"), byName.keySet(), name)));
    }
}
