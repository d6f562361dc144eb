package io.batchgate.gateway.config;

import io.batchgate.loader.spi.TableName;
import io.batchgate.message.Message;
import io.batchgate.naming.Extent;
import io.batchgate.validator.layout.Layout;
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
    static final SectionKeys KEYS = new SectionKeys("extract");
    private static final Key<String> DATABASE = KEYS.required("database", ValueType.DATABASE);
    private static final OptionalKey<TableName> TABLE = KEYS.optional("table", ValueType.text(TableName::parse));
    private static final OptionalKey<String> QUERY = KEYS.optional("query", ValueType.TEXT);
    private static final OptionalKey<RelativeTime> AT = KEYS.optional("at", ValueType.RELATIVE_TIME);
    private static final OptionalKey<String> SINCE_COLUMN = KEYS.optional("since-column", ValueType.TEXT);

    static ExtractSettings read(Section feed, @Nullable Layout layout) {
        Section extract = feed.require(Feed.EXTRACT);
        if (layout == null || layout.columns().isEmpty()) {
            throw feed.error(Feed.EXTRACT, Message.of("config.extract-needs-columns"));
        }
        if (extract.has(TABLE) == extract.has(QUERY)) {
            throw feed.error(Feed.EXTRACT, Message.of("config.table-or-query"));
        }
        return new ExtractSettings(
                extract.get(DATABASE),
                extract.get(TABLE),
                extract.get(QUERY),
                extract.get(AT),
                extract.get(SINCE_COLUMN));
    }

    public Extent extent() {
        return sinceColumn == null ? Extent.ALL : Extent.ADD;
    }
}
