package io.batchgate.gateway.config;

import io.batchgate.validator.layout.RowCondition;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What decides the effect of a file's rows on its table: the mode, the constants that limit it to some rows, and what marks a delete. */
public record LoadRules(
        LoadMode mode,
        Map<String, String> constants,
        @Nullable RowCondition deleteWhen) {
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
