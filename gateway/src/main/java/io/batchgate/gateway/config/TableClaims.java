package io.batchgate.gateway.config;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.batchgate.message.Message;
import java.util.Optional;

/** The rules on which loads may share rows of a table. */
final class TableClaims {
    private final Table<String, LoadMode, LoadIndex> loads = HashBasedTable.create();

    /** Adds a load, and gives its clash with an earlier one, if it has any. */
    Optional<Message> claim(FeedLoad load) {
        String table = load.settings().tableKey();
        LoadMode mode = load.rules().mode();
        Optional<Message> clash = loads.row(table).entrySet().stream()
                .filter(other -> excludes(mode, other.getKey()) || excludes(other.getKey(), mode))
                .flatMap(other -> other.getValue().overlapping(load.rules()))
                .findFirst()
                .map(other ->
                        Message.of("config.shared-table", table, other.feed().id(), other.target()));
        loads.row(table).computeIfAbsent(mode, none -> new LoadIndex()).add(load);
        return clash;
    }

    /** Rows that are rebuilt from one feed's files would lose another's, and an update or delete knows nothing of periods. */
    private static boolean excludes(LoadMode one, LoadMode other) {
        return one.keepsHistory() || (one.ownsTable() && !other.amends());
    }
}
