package io.batchgate.gateway.config;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.value.Translation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out the definition of a derived file, by editing the keys of its original's. */
final class DerivedDefinition {
    private static final List<String> SPELLING = List.of("pattern", "base-year", "storage", "translate", "nulls");
    private static final List<String> CHANGES = List.of("I", "U", "D");

    private final Derivation derivation;
    private final FeedDefinition source;
    private final Layout layout;
    private final boolean leavesFixedWidths;

    DerivedDefinition(Derivation derivation, FeedDefinition source) {
        this.derivation = derivation;
        this.source = source;
        this.layout = requireNonNull(source.layout());
        this.leavesFixedWidths =
                layout.format().fixed() != null && derivation.format().containsKey("delimiter");
    }

    FeedDefinition build(YamlNode.Position position) {
        try {
            return FeedDefinition.of(keys(), position);
        } catch (InvalidValueException e) {
            throw position.error(Message.from(e));
        } catch (SettingsException e) {
            throw new SettingsException(Message.of("config.derived-format", e.message()));
        }
    }

    private Map<String, Object> keys() {
        Map<String, Object> format = format();
        boolean hasHeader = derivation.format().containsKey("header")
                ? "true".equalsIgnoreCase(String.valueOf(format.get("header")))
                : layout.format().header();
        Map<String, Object> keys = new LinkedHashMap<>();
        keys.put("format", format);
        keys.put("columns", columns(format.containsKey("fixed")));
        keys.put("allow-empty", "true");
        if (layout.addsColumns() && hasHeader && !derivation.hidesColumns()) {
            keys.put("new-columns", "add");
        }
        if (layout.allowsNewCodes()) {
            keys.put("new-codes", "allow");
        }
        return keys;
    }

    private Map<String, Object> format() {
        Map<String, Object> format = source.formatKeys();
        format.remove("ignore");
        if (leavesFixedWidths) {
            format.keySet().removeAll(List.of("fixed", "short-records"));
            format.remove("terminator", "none");
        }
        format.putAll(derivation.format());
        format.remove("header-record", "none");
        format.remove("trailer-record", "none");
        return format;
    }

    private List<Map<String, Object>> columns(boolean fixed) {
        if (!layout.fields().isEmpty()
                && layout.columns().stream().noneMatch(column -> derivation.passes(column.name()))) {
            throw new InvalidValueException(Message.of("config.drops-all-columns"));
        }
        List<Map<String, Object>> columns = new ArrayList<>();
        String change = derivation.changesOnly();
        if (change != null) {
            Map<String, Object> keys = new LinkedHashMap<>(
                    ImmutableMap.of("name", change, "type", "varchar(1)", "required", "true", "values", CHANGES));
            // The feed may spell NULL with one of these letters.
            if (layout.format().nulls().stream().anyMatch(CHANGES::contains)) {
                keys.put("nulls", List.of());
            }
            if (fixed) {
                keys.put("width", "1");
            }
            columns.add(keys);
        }
        List<Map<String, Object>> given = source.columnKeys();
        boolean keepsKey = derivation.keepsKey(layout);
        for (int index = 0; index < given.size(); index++) {
            Column column = layout.fields().get(index);
            if (column.skip() ? !leavesFixedWidths : derivation.passes(column.name())) {
                columns.add(column.skip() ? given.get(index) : edit(column, given.get(index), keepsKey));
            }
        }
        return columns;
    }

    private Map<String, Object> edit(Column column, Map<String, Object> keys, boolean keepsKey) {
        // The rows have passed these rules, which their new spelling might not.
        keys.keySet().removeAll(List.of("match", "values"));
        if (!keepsKey) {
            keys.remove("key");
        }
        // A row that deletes its key may lack any other value.
        if (derivation.changesOnly() != null || !layout.deletes().isEmpty()) {
            keys.remove("required");
        }
        if (leavesFixedWidths) {
            keys.keySet()
                    .removeAll(column.isBytes() ? List.of("width", "storage", "nulls") : List.of("width", "storage"));
        }
        Mask mask = derivation.masks().get(column.name());
        if (mask == null) {
            requireReversible(column);
            return keys;
        }
        keys.keySet().removeAll(SPELLING);
        if (mask.kind() == Mask.Kind.HASH) {
            keys.put("type", Mask.HASH_TYPE.toString());
            keys.replace("width", Integer.toString(Mask.HASH_TYPE.size()));
        } else if (mask.kind() == Mask.Kind.BLANK) {
            keys.remove("required");
        }
        return keys;
    }

    /** The file has the code of each value, and must not have another than the source sent. */
    private static void requireReversible(Column column) {
        Translation translation = column.translation();
        if (translation != null) {
            translation.reversed(column.decoder()).forEach((result, codes) -> {
                if (!result.isEmpty() && codes.size() > 1) {
                    throw new InvalidValueException(
                            Message.of("config.derived-translation", Parts.quote(column.name()), Wording.list(codes)));
                }
            });
        }
    }
}
