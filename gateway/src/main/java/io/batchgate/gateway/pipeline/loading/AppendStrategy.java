package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.loader.spi.WarehouseException;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** The mode {@code append}: each file has rows of its own, which only its own correction replaces. */
final class AppendStrategy implements LoadStrategy {
    @Override
    public LoadPlan plan(LoadStep step, Timeline timeline, LocalDate horizon) throws WarehouseException, IOException {
        LoadPlan plan = new LoadPlan();
        LoadPlan.Removal earlier = timeline.appended(step.path(), step.id());
        TimelineFile present = earlier.file();
        if (step.kind() == Step.Kind.LOAD) {
            TimelineFile wanted = timeline.wanted(step);
            if (present != null
                    && present.loadId() > 0
                    && present.satisfies(wanted)
                    && timeline.table().exists()) {
                plan.outcomes.put(
                        step.path(),
                        Outcome.done(earlier.rows()).then(tx -> recordIfNew(tx, present, timeline.destination())));
                return plan;
            }
            plan.writes.add(wanted);
        }
        plan.removals.put(step.path(), earlier);
        List<TimelineFile> later = timeline.amendmentsFrom(step.path().folder().date());
        plan.stableKeys = timeline.columns()
                .haveStableKeys(
                        Stream.concat(later.stream(), plan.writes.stream()).toList());

        return plan;
    }

    /** A load that was made during the check, or just before a crash, may not be in the ledger yet. */
    private static void recordIfNew(LedgerTransaction tx, TimelineFile file, Destination destination) {
        LoadStep step = file.step();
        if (step != null
                && tx.tableLoads().of(step.fileId(), step.slot()).stream()
                        .noneMatch(load -> load.loadId() == file.loadId())) {
            tx.tableLoads()
                    .add(
                            step.fileId(),
                            step.slot(),
                            step.versionId(),
                            destination.tableId(),
                            file.loadId(),
                            file.rules(),
                            null);
            destination.recordWriter(tx, step.versionId(), file.loadId());
        }
    }
}
