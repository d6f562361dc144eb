package io.batchgate.gateway.config;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.batchgate.loader.spi.AuditColumns;
import io.batchgate.message.Message;
import io.batchgate.naming.ExpectedNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rules on which loads may share rows of a table. */
final class TableClaims {
    private final Table<String, LoadMode, LoadIndex> loads = HashBasedTable.create();

    private final Map<String, FeedLoad> firstOfTable = new HashMap<>();

    /** Adds a load, and gives its clash with an earlier one, if it has any. */
    Optional<Message> claim(FeedLoad load) {
        String table = load.settings().tableKey();
        LoadMode mode = load.rules().mode();
        Optional<Message> clash = loads.row(table).entrySet().stream()
                .filter(other -> excludes(mode, other.getKey()) || excludes(other.getKey(), mode))
                .flatMap(other -> other.getValue().overlapping(load.rules()))
                .findFirst()
                .map(other ->
                        Message.of("config.shared-table", table, other.feed().id(), other.target()))
                .or(() -> inexactness(load));
        loads.row(table).computeIfAbsent(mode, none -> new LoadIndex()).add(load);
        return clash;
    }

    /** Why the table's date and load id would not tell this load's rows from others. */
    private Optional<Message> inexactness(FeedLoad load) {
        String table = load.settings().tableKey();
        AuditColumns audit = load.rules().audit();
        FeedLoad first = firstOfTable.computeIfAbsent(table, none -> load);
        if (!audit.equals(first.rules().audit())) {
            return Optional.of(Message.of(
                    "config.audit-columns-differ", table, first.feed().id()));
        }
        if (audit.date() != null && audit.loadId() != null) {
            return Optional.empty();
        }
        ExpectedNames names = load.feed().names();
        if (audit.loadId() == null && !load.rules().mode().isOrdered() && (names.batches() || names.extent() == null)) {
            return Optional.of(
                    names.batches()
                            ? Message.of("config.batches-need-load-id")
                            : Message.of("config.extents-need-load-id"));
        }
        return loads.row(table).entrySet().stream()
                .filter(other ->
                        !(other.getKey().amends() && load.rules().mode().amends()))
                .flatMap(other -> other.getValue().overlapping(load.rules()))
                .flatMap(other -> inexactness(load.rules(), other).stream())
                .findFirst();
    }

    /** Takes loads with rows in common, of which at least one adds rows. */
    private static Optional<Message> inexactness(LoadRules rules, FeedLoad other) {
        List<LoadMode> modes = List.of(rules.mode(), other.rules().mode());
        String feed = other.feed().id();
        boolean hasIds = rules.audit().loadId() != null;
        if (modes.stream().noneMatch(LoadMode::amends)) {
            return hasIds
                    ? Optional.empty()
                    : Optional.of(Message.of("config.sharing-needs-load-id", feed, other.target()));
        }
        if (!hasIds) {
            return rules.constants().equals(other.rules().constants())
                    ? Optional.empty()
                    : Optional.of(Message.of("config.amending-needs-load-id", feed));
        }
        return modes.stream().allMatch(LoadMode::isOrdered)
                ? Optional.empty()
                : Optional.of(Message.of("config.amending-needs-date", feed));
    }

    /** Rows that are rebuilt from one feed's files would lose another's, and an update or delete knows nothing of periods. */
    private static boolean excludes(LoadMode one, LoadMode other) {
        return one.keepsHistory() || (one.ownsTable() && !other.amends());
    }
}
