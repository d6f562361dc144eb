package io.batchgate.gateway.config;

import io.batchgate.loader.spi.AuditColumns;
import io.batchgate.validator.layout.RowCondition;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What decides the effect of a file's rows on its table: the mode, the constants that limit it to some rows, what marks a delete, and the columns that identify a row. */
public record LoadRules(
        LoadMode mode,
        Map<String, String> constants,
        @Nullable RowCondition deleteWhen,
        IdentifyingColumns columns) {
    public LoadRules(LoadMode mode, Map<String, String> constants, @Nullable RowCondition deleteWhen) {
        this(mode, constants, deleteWhen, IdentifyingColumns.DEFAULT);
    }

    public AuditColumns audit() {
        return columns.audit();
    }

    /** Whether one row can have the constants of both. */
    public boolean overlaps(LoadRules other) {
        return constants.entrySet().stream()
                .allMatch(constant -> constant.getValue()
                        .equals(other.constants.getOrDefault(constant.getKey(), constant.getValue())));
    }

    /** Whether every row with these constants has the other's too. */
    public boolean isWithin(LoadRules other) {
        return constants.entrySet().containsAll(other.constants.entrySet());
    }
}
