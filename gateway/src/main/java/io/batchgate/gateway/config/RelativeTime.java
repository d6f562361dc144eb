package io.batchgate.gateway.config;

import io.batchgate.message.Message;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A time of day, some days after a business date: {@code T+1 01:00}. */
public record RelativeTime(int days, LocalTime time) {
    private static final Pattern SYNTAX = Pattern.compile("T(?:\\+([0-9]{1,3}))? +(\\S+)");

    static RelativeTime parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw Values.expected(Message.of("config.form.relative-time"), text);
        }
        return new RelativeTime(
                parts.group(1) == null ? 0 : Integer.parseInt(parts.group(1)), Values.timeOfDay(parts.group(2)));
    }

    public Instant of(LocalDate date, ZoneId zone) {
        return date.plusDays(days).atTime(time).atZone(zone).toInstant();
    }

    /** The last day for which this moment has come. */
    public LocalDate lastPassed(Instant now, ZoneId zone) {
        LocalDate date = LocalDate.ofInstant(now, zone).minusDays(days);
        return of(date, zone).isAfter(now) ? date.minusDays(1) : date;
    }

    @Override
    public String toString() {
        return "T+" + days + " " + time;
    }
}
