package io.batchgate.gateway.config;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.batchgate.loader.spi.HistoryColumns;
import io.batchgate.loader.spi.TableName;
import io.batchgate.validator.layout.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One load of a target.
 *
 * @param databaseKey the same for all names of one database
 * @param renamed the table's name for each of the feed's columns that has another one
 * @param columns those that every file brings to the table, under its names; empty if only a header tells
 * @param history null unless the mode keeps one
 * @param recomputed columns that something else fills again, and whose values a load may therefore destroy
 * @param senderColumn a constant that has another value for each sender; null if there is none
 */
public record LoadSettings(
        String database,
        String databaseKey,
        TableName table,
        LoadRules rules,
        Map<String, String> renamed,
        List<Column> columns,
        @Nullable HistoryColumns history,
        List<String> recomputed,
        @Nullable String senderColumn) {
    /** In a constant, it stands for the sender's code. */
    static final String SOURCE = "{source}";

    public LoadMode mode() {
        return rules.mode();
    }

    /** What its steps are called. */
    public String name() {
        return database + "." + table;
    }

    /** The same for all spellings of a table and its database. */
    public String tableKey() {
        return databaseKey + "." + shortName();
    }

    /** The table's name, without the default schema. */
    public String shortName() {
        boolean inDefault = table.schema() == null || List.of("public", "main").contains(table.schema());
        return inDefault ? table.table() : table.toString();
    }

    /** With the sender's code in its constants. */
    LoadSettings forSource(String source) {
        if (senderColumn == null) {
            return this;
        }
        Map<String, String> constants =
                ImmutableMap.copyOf(Maps.transformValues(rules.constants(), value -> value.replace(SOURCE, source)));
        return new LoadSettings(
                database,
                databaseKey,
                table,
                new LoadRules(mode(), constants, rules.deleteWhen(), rules.columns()),
                renamed,
                columns,
                history,
                recomputed,
                senderColumn);
    }
}
