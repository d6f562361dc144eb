package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.loader.spi.WarehouseException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The appended files that follow a plan's first update or delete. They normally stay where they are. But a unique key
 * that was deleted and then added again allows its first row only while the later one is out of the table.
 */
record LaterAppends(LoadPlan plan, Timeline timeline) {
    /** Adds to the plan that they are removed, and loaded again in their turn. */
    void add() throws WarehouseException {
        TimelineFile first = Stream.concat(
                        plan.firstDate().map(timeline::amendmentsFrom).orElse(List.of()).stream(),
                        Stream.ofNullable(plan.amendment))
                .min(TimelineFile.ORDER)
                .orElse(null);
        if (first == null) {
            return;
        }
        Destination destination = timeline.destination();
        // A unique key of the table may span its senders.
        for (FeedLoad load : destination.feeds().sharingTable(destination.load().settings())) {
            if (load.rules().mode().isOrdered()) {
                continue;
            }
            for (LoadStep step :
                    timeline.records().steps(load.key(), first.date().plusDays(1))) {
                if (step.isInForce() && !plan.removals.containsKey(step.path())) {
                    LoadPlan.Removal rows = timeline.appended(step.path(), 0);
                    TimelineFile file = rows.file();
                    if (file != null && file.isStored()) {
                        plan.removals.put(step.path(), rows);
                        plan.writes.add(file);
                    }
                }
            }
        }
    }
}
