package io.batchgate.gateway.pipeline.loading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.batchgate.gateway.ledger.TableLoads;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.validator.compare.Difference;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The loading of a full file as its difference from the one before. That gives the same table only if the table holds exactly
 * that file, so a fingerprint of its rows must show that nobody has changed them. Each method is empty if the file has to go in full.
 */
record DifferenceLoad(Timeline timeline) {
    /** Does the first operation of an upsert feed's rebuild, in the place of removing its rows. */
    Optional<TableChange.Applied> replace(LoadPlan plan, List<LoadPlan.Operation> operations)
            throws WarehouseException, IOException {
        LoadPlan.Rebuild rebuild =
                plan.rebuilds.get(timeline.destination().load().key());
        if (rebuild == null
                || plan.rebuilds.size() > 1
                || rebuild.before().size() != 1
                || operations.isEmpty()
                || !suits(operations.get(0).file())) {
            return Optional.empty();
        }
        TimelineFile file = operations.get(0).file();
        LoadRoute.Input whole = timeline.destination().route().of(file);
        // A full load would give other columns their defaults anew.
        return timeline.table().hasOnlyColumnsOf(whole.load(), whole.rows())
                ? followIfHeld(rebuild.before().get(0), file)
                : Optional.empty();
    }

    /** Takes as {@code previous} the last file that an earlier transaction has loaded. */
    Optional<TableChange.Applied> followIfHeld(TimelineFile previous, TimelineFile file)
            throws WarehouseException, IOException {
        Optional<String> known = timeline.history().recordOf(previous).map(TableLoads.Entry::fingerprint);
        return suits(file) && suits(previous) && known.isPresent() && known.equals(fingerprintAfter(previous))
                ? follow(previous, file)
                : Optional.empty();
    }

    /** Takes as {@code previous} a file that the table is known to hold. */
    Optional<TableChange.Applied> follow(TimelineFile previous, TimelineFile file)
            throws WarehouseException, IOException {
        // A person who reruns a file wants the table compared with all of it.
        if (!suits(previous) || !suits(file) || file.knownStep().isDemanded()) {
            return Optional.empty();
        }
        LoadRoute route = timeline.destination().route();
        RowSource before = route.rowsOf(previous);
        RowSource after = route.rowsOf(file);
        if (!Difference.canCompare(before.columns(), after.columns())) {
            return Optional.empty();
        }
        long rows = requireNonNull(route.versionOf(file).rows()).good();
        try (Difference difference =
                Difference.between(before, after, route.store().scratch())) {
            if (difference.size() > rows / 2) {
                return Optional.empty();
            }
            LoadRoute.Input input = route.of(file, difference.rows(RowTransform.CHANGE));
            return Optional.of(
                    file.mode().keepsHistory()
                            ? timeline.periods(file.rules()).recordDifference(input.load(), input.rows(), rows)
                            : timeline.table().insertDifference(input.load(), input.rows(), rows));
        }
    }

    /** Takes the last file of the table. The settings count too, since they decide what a file makes of the table. */
    Optional<String> fingerprintAfter(TimelineFile last) throws WarehouseException {
        if (!suits(last)) {
            return Optional.empty();
        }
        return (last.mode().keepsHistory()
                        ? timeline.periods(last.rules()).fingerprint()
                        : timeline.table().fingerprint(last.rules().constants()))
                .map(rows -> Hashing.sha256()
                        .hashString(rows + timeline.destination().load().settings(), UTF_8)
                        .toString());
    }

    private boolean suits(TimelineFile file) {
        Destination destination = timeline.destination();
        return file.isFull()
                && file.isStored()
                && file.mode().mergesByKey()
                && file.rules().equals(destination.load().rules())
                && !destination.amended();
    }
}
