package io.batchgate.gateway.config;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.batchgate.loader.spi.AuditColumns;
import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Layout;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reading of the keys under {@code load} that name the table's columns. It lets only one thing fill each column. */
final class TableColumnsReader {
    private static final String NONE = "none";
    private static final ValueType<String> AUDIT_NAME =
            ValueType.text(text -> Column.RESERVED.contains(Column.fold(text)) ? Column.fold(text) : name(text));

    static final SectionKeys KEYS = new SectionKeys("load");
    private static final Key<NamedValues<String>> MAP = KEYS.map("map", ValueType.TEXT);
    private static final Key<String> DATE_COLUMN = KEYS.withDefault("date-column", AUDIT_NAME, AuditColumns.DATE);
    private static final Key<String> LOAD_ID_COLUMN =
            KEYS.withDefault("load-id-column", AUDIT_NAME, AuditColumns.LOAD_ID);

    private final Section load;
    private final Layout layout;
    private final Set<String> flags;
    private final Map<String, String> renamed = new LinkedHashMap<>();
    private final Set<String> taken = new HashSet<>();

    /** Takes {@code flags} as the feed's columns that are not loaded. */
    TableColumnsReader(Section load, Layout layout, Set<String> flags) {
        this.load = load;
        this.layout = layout;
        this.flags = flags;
        NamedValues<String> map = load.get(MAP);
        for (String key : map.names()) {
            String own = map.parseName(
                    key, text -> ColumnReferences.column(layout, map.get(text)).name());
            if (flags.contains(own)) {
                throw map.error(key, Message.of("config.mapped-flag", Parts.quote(own)));
            }
            if (renamed.put(own, map.parseName(key, TableColumnsReader::name)) != null) {
                throw map.error(key, Message.of("config.mapped-twice", Parts.quote(own)));
            }
        }
        loaded().map(Column::name).filter(name -> !renamed.containsKey(name)).forEach(taken::add);
        map.names().forEach(key -> map.parseName(key, this::take));
    }

    /** Throws an IllegalArgumentException unless this can be a column's name, and nothing else fills that column. */
    String take(String text) {
        String name = name(text);
        if (!taken.add(name)) {
            throw new InvalidValueException(Message.of("config.duplicate-constant", Parts.quote(name)));
        }
        return name;
    }

    boolean isTaken(String name) {
        return taken.contains(name);
    }

    /** The table's name for a column of the feed. */
    String tableName(String own) {
        return renamed.getOrDefault(own, own);
    }

    Map<String, String> renamed() {
        return ImmutableMap.copyOf(renamed);
    }

    /** See {@link LoadSettings#columns}. */
    List<Column> columns() {
        return loaded().filter(column -> column.until() == null)
                .map(column -> column.renamed(tableName(column.name())))
                .toList();
    }

    IdentifyingColumns identifying(LoadMode mode) {
        AuditColumns audit = new AuditColumns(audit(DATE_COLUMN), audit(LOAD_ID_COLUMN));
        if (!mode.isOrdered() && audit.names().isEmpty()) {
            throw load.error(LOAD_ID_COLUMN, Message.of("config.append-needs-date-or-id"));
        }
        Set<String> keys = loaded().filter(column -> mode.needsKey() && column.key())
                .map(Column::name)
                .collect(Collectors.toSet());
        return new IdentifyingColumns(audit, ImmutableMap.copyOf(Maps.filterKeys(renamed, keys::contains)));
    }

    private @Nullable String audit(Key<String> key) {
        String name = load.get(key);
        if (name.equals(NONE)) {
            return null;
        }
        if (!taken.add(name)) {
            throw load.error(key, Message.of("config.audit-column-taken", Parts.quote(name)));
        }
        return name;
    }

    private Stream<Column> loaded() {
        return layout.columns().stream().filter(column -> !flags.contains(column.name()));
    }

    static String name(String text) {
        return Column.of(text, ColumnType.TEXT).name();
    }
}
