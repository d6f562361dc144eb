package io.batchgate.gateway.pipeline.loading;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.loader.spi.HistoryChange;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The part of a plan's run that writes a history table. */
record HistoryRun(LoadPlan plan, Timeline timeline) {
    /** Rows that were loaded under other constants go too. */
    void rewind(LoadPlan.Rewind rewind) throws WarehouseException {
        Set<LoadRules> rules = new HashSet<>(Lists.transform(rewind.files(), TimelineFile::rules));
        rules.add(timeline.destination().load().rules());
        for (LoadRules each : rules) {
            timeline.periods(each).rewind(rewind.first());
        }
    }

    /** Takes as {@code previous} the file that this run has applied last, if there is one. */
    TableChange.Applied apply(TimelineFile file, LoadRoute.Input input, @Nullable TimelineFile previous)
            throws WarehouseException, IOException {
        HistoryChange periods = timeline.periods(file.rules());
        if (!file.isFull()) {
            boolean supplements =
                    !lacking(file, other -> other.date().equals(file.date())).isEmpty();
            return periods.keeping(lacking(file, other -> true))
                    .record(
                            input.load(),
                            input.rows(),
                            supplements ? HistoryChange.Scope.SUPPLEMENT : HistoryChange.Scope.INCREMENT);
        }
        DifferenceLoad differences = new DifferenceLoad(timeline);
        Optional<TableChange.Applied> cheaply = previous != null
                ? differences.follow(previous, file)
                : plan.baseline != null ? differences.followIfHeld(plan.baseline, file) : Optional.empty();
        return cheaply.isPresent()
                ? cheaply.get()
                : periods.record(input.load(), input.rows(), HistoryChange.Scope.FULL);
    }

    /** The columns that an increment lacks, and that some of the files under it have set. */
    private Set<String> lacking(TimelineFile increment, Predicate<TimelineFile> among)
            throws WarehouseException, IOException {
        FileColumns columns = timeline.columns();
        return Sets.difference(
                columns.writtenBy(
                        plan.basis(increment::isAfter).stream().filter(among).toList()),
                columns.of(increment));
    }
}
