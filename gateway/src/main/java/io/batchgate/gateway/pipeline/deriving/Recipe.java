package io.batchgate.gateway.pipeline.deriving;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Derivation;
import io.batchgate.gateway.config.Mask;
import io.batchgate.gateway.config.MaskKey;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.RowCondition;
import io.batchgate.validator.rows.RowPredicate;
import io.batchgate.validator.rows.RowSource;
import io.batchgate.validator.rows.RowView;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a target got of one file: which rows, which columns, and under which masks. The ledger keeps it, so that the next
 * date's changes follow on from it, whatever the settings say by then.
 *
 * @param masks a hash is named with the id of its key
 */
record Recipe(Map<String, List<String>> where, List<String> columns, Map<String, String> masks) {
    static Recipe of(Derivation derivation, @Nullable MaskKey key, List<Column> columns) {
        Map<String, String> masks = new TreeMap<>();
        derivation
                .masks()
                .forEach((name, mask) -> masks.put(
                        name,
                        mask.kind() == Mask.Kind.HASH
                                ? mask + " " + requireNonNull(key).id()
                                : mask.toString()));
        return new Recipe(new TreeMap<>(derivation.where().values()), names(columns), masks);
    }

    /** That of a plain copy. */
    static Recipe whole(List<Column> columns) {
        return new Recipe(Map.of(), names(columns), Map.of());
    }

    static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }

    static Recipe parse(String text) {
        return JsonMapper.shared().readValue(text, Recipe.class);
    }

    String text() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    RowSource filter(RowSource rows) {
        return where.isEmpty() ? rows : RowView.filter(rows, RowPredicate.of(new RowCondition(where), rows.columns()));
    }

    boolean masksAlike(Recipe other, String column) {
        return Objects.equals(masks.get(column), other.masks.get(column));
    }
}
