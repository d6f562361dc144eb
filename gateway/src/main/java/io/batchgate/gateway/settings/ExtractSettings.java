package io.batchgate.gateway.settings;

import io.batchgate.loader.TableName;
import io.batchgate.naming.Extent;
import io.batchgate.validator.layout.Layout;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a feed that is its own source takes its rows from.
 *
 * @param at when it runs by itself; null if only on request
 * @param sinceColumn if set, the files are {@code ADD} files of the rows whose value there falls in the period
 */
public record ExtractSettings(
        String database,
        @Nullable TableName table,
        @Nullable String query,
        @Nullable Moment at,
        @Nullable String sinceColumn) {
    /** A time of day, some days after a business date: {@code T+1 01:00}. */
    public record Moment(int days, LocalTime time) {
        private static final Pattern SPELLING = Pattern.compile("T(?:\\+([0-9]{1,3}))? +(\\S+)");

        static Moment parse(String text) {
            Matcher parts = SPELLING.matcher(text);
            if (!parts.matches()) {
                throw Values.expected("a day and time such as \"T+1 01:00\"", text);
            }
            return new Moment(
                    parts.group(1) == null ? 0 : Integer.parseInt(parts.group(1)), Values.timeOfDay(parts.group(2)));
        }

        /** The last day for which this moment has come. */
        public LocalDate lastPassed(LocalDateTime now) {
            return now.toLocalDate().minusDays(days + (now.toLocalTime().isBefore(time) ? 1L : 0L));
        }
    }

    static ExtractSettings read(Section feed, Set<String> databases, @Nullable Layout layout) {
        Section extract = feed.section("extract").allow("database", "table", "query", "at", "since-column");
        if (layout == null || layout.columns().isEmpty()) {
            throw feed.fault("extract", "an extract needs 'columns'");
        }
        if (extract.has("table") == extract.has("query")) {
            throw feed.fault("extract", "an extract has either a 'table' or a 'query'");
        }
        return new ExtractSettings(
                extract.required("database", Values.oneOf("database", databases)),
                extract.optional("table", TableName::parse).orElse(null),
                extract.text("query"),
                extract.optional("at", Moment::parse).orElse(null),
                extract.text("since-column"));
    }

    public Extent extent() {
        return sinceColumn == null ? Extent.ALL : Extent.ADD;
    }
}
