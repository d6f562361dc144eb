package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.loader.spi.WarehouseException;
import java.io.IOException;
import java.time.LocalDate;

/** What one mode needs done to a table when one of its files is loaded or withdrawn. */
interface LoadStrategy {
    static LoadStrategy of(LoadMode mode) {
        return switch (mode) {
            case APPEND -> new AppendStrategy();
            case REPLACE, UPSERT -> new RebuildStrategy();
            case HISTORY -> new HistoryStrategy();
            case UPDATE, DELETE -> new AmendStrategy();
        };
    }

    /** Changes nothing. Files of dates after {@code horizon} stay out for now, since a job is to read the table first. */
    LoadPlan plan(LoadStep step, Timeline timeline, LocalDate horizon) throws WarehouseException, IOException;
}
