package io.batchgate.gateway.config;

import static java.util.Objects.requireNonNull;

import io.batchgate.loader.TableName;
import io.batchgate.naming.Parts;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Layout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What happens to a feed's accepted file for one target system, besides that the system can fetch it.
 *
 * @param copyOf the target whose files this one gets too
 */
public record Target(
        @Nullable LoadSettings load,
        @Nullable Call run,
        @Nullable Call http,
        @Nullable String copyOf) {

    public record LoadSettings(String database, TableName table, LoadMode mode, Map<String, String> constants) {
        /** The same for both spellings of a table in the usual schema. */
        public String tableKey() {
            boolean usual = table.schema() == null || List.of("public", "main").contains(table.schema());
            return database + "." + (usual ? table.table() : table.toString());
        }
    }

    static Target read(Section section, Set<String> databases, @Nullable Layout layout) {
        section.allow(Stream.concat(Stream.of("load", "run", "http", "copy-of"), Call.OPTIONS.stream())
                .toList());
        for (String option : Call.OPTIONS) {
            if (section.has(option) && !section.has("run") && !section.has("http")) {
                throw section.fault(option, "'" + option + "' goes with 'run' or 'http'");
            }
        }
        if (section.names().contains("load") && layout == null) {
            throw section.fault("load", "a load needs 'columns', or a format with a header");
        }
        return new Target(
                section.names().contains("load")
                        ? readLoad(section.section("load"), databases, requireNonNull(layout))
                        : null,
                section.names().contains("run") ? Call.run(section) : null,
                section.names().contains("http") ? Call.http(section) : null,
                section.text("copy-of"));
    }

    private static LoadSettings readLoad(Section load, Set<String> databases, Layout layout) {
        load.allow("database", "table", "mode", "constants");
        LoadMode mode = load.optional("mode", Values.oneOf(LoadMode.class)).orElse(LoadMode.APPEND);
        if (mode.needsKey() && layout.columns().stream().noneMatch(Column::key)) {
            throw load.fault("mode", "this mode finds rows by key, so a column needs 'key: true'");
        }
        Section given = load.section("constants");
        Map<String, String> constants = new LinkedHashMap<>();
        for (String key : given.names()) {
            String name =
                    given.name(key, text -> Column.of(text, ColumnType.TEXT).name());
            if (layout.columns().stream().anyMatch(column -> column.name().equals(name))
                    || constants.put(name, given.required(key, Function.identity())) != null) {
                throw given.fault(key, "the table already gets a column called " + Parts.quote(name));
            }
        }
        return new LoadSettings(
                load.required("database", Values.oneOf("database", databases)),
                load.required("table", TableName::parse),
                mode,
                constants);
    }
}
