package io.batchgate.gateway.config;

import io.batchgate.loader.TableName;
import io.batchgate.naming.Extent;
import io.batchgate.validator.layout.Layout;
import java.util.Set;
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
        @Nullable RelativeTime at,
        @Nullable String sinceColumn) {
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
                extract.optional("at", RelativeTime::parse).orElse(null),
                extract.text("since-column"));
    }

    public Extent extent() {
        return sinceColumn == null ? Extent.ALL : Extent.ADD;
    }
}
