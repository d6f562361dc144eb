package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.LoadRules;
import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.Extent;
import io.batchgate.validator.layout.RowCondition;
import io.batchgate.validator.rows.RowPredicate;
import io.batchgate.validator.rows.RowSource;
import io.batchgate.validator.rows.RowView;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A change to a file's rows on their way into a table. */
@FunctionalInterface
interface RowTransform {
    /** The column in which the difference between two full files has {@code I}, {@code U} or {@code D}. */
    String CHANGE = "etl$change";

    RowSource apply(RowSource rows) throws WarehouseException;

    /** What the settings ask for, in the order in which it is done. */
    static List<RowTransform> chainFor(LoadRules rules, Map<String, String> renamed, Extent extent) {
        return List.of(
                rows -> withDeletes(rows, rules.deleteWhen(), extent),
                rows -> renamed.isEmpty() ? rows : RowView.rename(rows, renamed));
    }

    /** A full file deletes a key by lacking it. Other rows get the one mark that the loader knows. */
    private static RowSource withDeletes(RowSource rows, @Nullable RowCondition deleteWhen, Extent extent) {
        boolean isDifference =
                rows.columns().stream().anyMatch(column -> column.name().equals(CHANGE));
        List<RowCondition> marks = Stream.concat(
                        Stream.ofNullable(deleteWhen),
                        isDifference ? Stream.of(new RowCondition(Map.of(CHANGE, List.of("D")))) : Stream.empty())
                .toList();
        if (marks.isEmpty()) {
            return rows;
        }
        RowPredicate deletes = RowPredicate.anyOf(marks, rows.columns());
        return RowView.drop(
                extent == Extent.ALL && !isDifference
                        ? RowView.filter(rows, deletes.negate())
                        : RowView.flag(rows, Load.DELETES, deletes),
                marks.stream().flatMap(mark -> mark.values().keySet().stream()).toList());
    }
}
