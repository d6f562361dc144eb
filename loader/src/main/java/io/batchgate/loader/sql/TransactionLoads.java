package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Load;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The loads of one transaction: it gives them their ids, and knows the rows that they have written. */
final class TransactionLoads {
    private final LoadLog log;
    private final TableDefinition definition;

    /** By their constants, the business dates of the loads that have written rows. */
    private final Map<Map<String, String>, Set<LocalDate>> written = new HashMap<>();

    /** The ids run from the first to the last. Both are 0 until there is one. */
    private long firstId;

    private long lastId;

    TransactionLoads(LoadLog log, TableDefinition definition) {
        this.log = log;
        this.definition = definition;
    }

    /** Returns the id of a load that only changes or removes rows. */
    long begin(Load load) throws SQLException {
        lastId = firstId == 0 ? log.nextId(load, definition, definition.table().exists()) : log.nextId();
        firstId = firstId == 0 ? lastId : firstId;
        return lastId;
    }

    long beginWriting(Load load) throws SQLException {
        written.computeIfAbsent(load.constants(), none -> new HashSet<>()).add(load.businessDate());
        return begin(load);
    }

    long lastId() {
        return lastId;
    }

    /** The condition that a row of {@code t} with these constants is of one of the loads. */
    String newRows(RowConditions conditions, Map<String, String> constants) {
        return conditions.audit().loadId() == null
                ? conditions.onAny(written.getOrDefault(constants, Set.of()))
                : conditions.loadId() + " between " + firstId + " and " + lastId;
    }
}
