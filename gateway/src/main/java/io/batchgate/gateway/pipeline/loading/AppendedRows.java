package io.batchgate.gateway.pipeline.loading;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.batchgate.loader.spi.AuditColumns;
import io.batchgate.loader.spi.RowFilter;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Where the rows are that make way for an appended file's correction or withdrawal. They are found by their load ids or, with
 * none, by the file's date and constants. Then only their number tells whether they are all the file's.
 *
 * @param filters none if there is nothing to remove
 * @param risks what a person has to accept first
 */
record AppendedRows(List<RowFilter> filters, List<Message> risks) {
    static AppendedRows of(LoadPlan.Removal removal, LoadPlan plan, Timeline timeline) throws WarehouseException {
        AuditColumns present = timeline.destination().audit();
        TimelineFile file = removal.file();
        String name = removal.path().fileName();
        AppendedRows rows = new AppendedRows(new ArrayList<>(), new ArrayList<>());
        if (present.loadId() != null && (file == null || file.rules().audit().equals(present))) {
            long untraced = new UntracedRows(timeline).count(removal);
            if (untraced > 0) {
                rows.risks.add(Message.of("pipeline.rows-untraced", untraced, name));
            }
            if (!removal.loadIds().isEmpty()) {
                rows.filters.add(removal.filter());
            }
            return rows;
        }
        if (file != null) {
            rows.addOwn(removal, file, timeline);
        }
        for (TimelineFile next : plan.writes) {
            if (present.loadId() == null && next.path().equals(removal.path())) {
                RowFilter others = new RowFilter(next.rules().constants(), next.date(), null)
                        .except(Iterables.getFirst(rows.filters, null));
                long count = TableChange.total(timeline.table().count(others));
                if (count > 0) {
                    rows.filters.add(others);
                    rows.risks.add(Message.of("pipeline.date-has-rows", count, Parts.format(next.date()), name));
                }
            }
        }
        return rows;
    }

    /** After an edit, the rows are where the earlier settings put them, or in columns that were renamed or filled since. */
    private void addOwn(LoadPlan.Removal removal, TimelineFile file, Timeline timeline) throws WarehouseException {
        AuditColumns earlier = file.rules().audit();
        AuditColumns present = timeline.destination().audit();
        String name = file.path().fileName();
        for (AuditColumns columns : ImmutableSet.of(earlier, present)) {
            boolean byId = earlier.loadId() != null && columns.loadId() != null;
            if (!byId && columns.date() == null) {
                continue;
            }
            RowFilter filter = byId
                    ? removal.filter().by(columns)
                    // Rows that have an id by now are a later file's.
                    : new RowFilter(file.rules().constants(), file.date(), Set.of(TableChange.NO_LOAD))
                            .by(new AuditColumns(columns.date(), present.loadId()));
            long found = TableChange.total(timeline.table().count(filter));
            if (found > 0) {
                filters.add(filter);
                long deleted = byId ? 0 : deleted(removal, timeline);
                // The count of deleted rows may be too low, after the correction of a delete.
                if (!byId && (deleted > 0 ? found > removal.rows() - deleted : found != removal.rows())) {
                    risks.add(Message.of(
                            "pipeline.date-rows-differ",
                            found,
                            Parts.format(file.date()),
                            name,
                            Math.max(0, removal.rows() - deleted)));
                }
                return;
            }
        }
        boolean mayBeElsewhere = !earlier.equals(present)
                && removal.rows() > deleted(removal, timeline)
                && !timeline.table()
                        .count(RowFilter.having(file.rules().constants()))
                        .isEmpty();
        if (mayBeElsewhere) {
            risks.add(Message.of("pipeline.rows-untraced", removal.rows(), name));
        }
    }

    private static long deleted(LoadPlan.Removal removal, Timeline timeline) {
        return timeline.amendmentsFrom(removal.path().folder().date()).stream()
                .filter(amendment -> !amendment.mode().overwritesOthers())
                .flatMap(amendment -> timeline.history().touchedBy(amendment).stream())
                .mapToLong(rows -> TableChange.total(Maps.filterKeys(rows, removal.loadIds()::contains)))
                .sum();
    }
}
