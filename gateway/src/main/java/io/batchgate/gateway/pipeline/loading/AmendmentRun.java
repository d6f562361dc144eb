package io.batchgate.gateway.pipeline.loading;

import com.google.common.collect.Maps;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The applying of an update or delete within a plan, with the account of the rows that it has changed by then.
 *
 * @param removedIds the loads whose rows the plan has removed
 */
record AmendmentRun(LoadStep step, LoadPlan plan, Timeline timeline, Set<Long> removedIds) {
    /** Has as {@code touched} how many rows of each load the file has changed, or null if that is not known. */
    record Result(TableChange.Applied applied, @Nullable Map<Long, Long> touched) {}

    /** Takes {@code written} as the files that the plan has loaded so far, with their ids. */
    Result apply(LoadPlan.Operation operation, LoadRoute.Input input, Map<TimelineFile, Long> written)
            throws WarehouseException, IOException {
        TimelineFile file = operation.file();
        Map<Long, Long> touched = stillTouched(file);
        TableChange.Amended amended = file.mode().overwritesOthers()
                ? timeline.table().update(input.load(), input.rows(), reach(operation, touched))
                : timeline.table().delete(input.load(), input.rows(), reach(operation, touched));
        if (touched != null) {
            new RowsWithoutIds(timeline)
                    .byLoad(file, amended, written)
                    .forEach((load, rows) -> touched.merge(load, rows, Math::max));
        }
        return new Result(amended.file(), touched);
    }

    /** What an update or delete has changed before, of the rows that stay. Null if that is not known. */
    private @Nullable Map<Long, Long> stillTouched(TimelineFile file) {
        boolean own = file.equals(plan.amendment);
        if ((own && plan.undoesEarlier)
                || plan.rebuilds.values().stream()
                        .anyMatch(rebuild -> file.rules().isWithin(rebuild.rules()))) {
            return new HashMap<>();
        }
        Optional<TimelineFile> earlier = own ? timeline.earlierOf(step) : Optional.of(file);
        Optional<Map<Long, Long>> touched = earlier.isPresent()
                ? timeline.history().touchedBy(earlier.get())
                : Optional.of(timeline.history().touchedBy(file).orElse(Map.of()));
        return touched.map(rows -> new HashMap<>(Maps.filterKeys(rows, id -> !removedIds.contains(id))))
                .orElse(null);
    }

    /** A key that an earlier application found is not missing, even if its row is gone by now. */
    private TableChange.Reach reach(LoadPlan.Operation operation, @Nullable Map<Long, Long> touched) {
        TimelineFile file = operation.file();
        TableChange.Applied earlier = touched != null && touched.isEmpty()
                ? null
                : timeline.entry(file.path()).orElse(null);
        return new TableChange.Reach(
                operation.onlyNewRows(),
                missing -> earlier == null
                        ? missing
                        : earlier.sha256().equals(file.sha256())
                                ? Math.min(missing, earlier.missingKeys())
                                : file.mode().overwritesOthers()
                                        ? missing
                                        : Math.max(0, missing - earlier.rows() + earlier.missingKeys()));
    }
}
