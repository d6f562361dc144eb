package io.batchgate.gateway.config;

import io.batchgate.naming.BusinessCalendar;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The calendars that feeds and jobs can name. */
record Calendars(Map<String, BusinessCalendar> byName) {
    static Calendars read(Section section) {
        Map<String, BusinessCalendar> byName =
                new TreeMap<>(Map.of("daily", BusinessCalendar.EVERY_DAY, "weekdays", BusinessCalendar.WEEKDAYS));
        for (String name : section.names()) {
            Section calendar = section.section(name).allow("weekends", "holidays", "working-days");
            byName.put(
                    name,
                    new BusinessCalendar(
                            calendar.flag("weekends"),
                            Set.copyOf(calendar.list("holidays", Values::date)),
                            Set.copyOf(calendar.list("working-days", Values::date))));
        }
        return new Calendars(byName);
    }

    BusinessCalendar of(Section feedOrJob) {
        return feedOrJob
                .optional("calendar", Values.oneOf("calendar", byName.keySet()))
                .map(byName::get)
                .orElse(BusinessCalendar.EVERY_DAY);
    }
}
