package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.LoadRules;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.validator.rows.RowSource;
import java.util.List;

/** A change to a file's rows on their way into a table. */
@FunctionalInterface
interface RowTransform {
    RowSource apply(RowSource rows) throws WarehouseException;

    /** What the settings ask for, in the order in which it is done. */
    static List<RowTransform> chainFor(LoadRules rules) {
        return List.of(rows -> ConstantRows.of(rules.constants(), rows));
    }
}
