package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.Extent;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;

/** A mode whose files are applied in date order, by an {@link OrderedLoad}. */
interface OrderedStrategy extends LoadStrategy {
    /** What one file does to the table. */
    @FunctionalInterface
    interface Operation {
        void apply(TableChange table, Load load, RowSource rows) throws WarehouseException, IOException;
    }

    /** Takes {@code amended} as whether other feeds' files stand in the table. */
    LoadPlan plan(Step step, LoadPlan.Facts facts, TableChange table, boolean amended) throws WarehouseException;

    Operation operation(Extent extent);

    /** Whether a file whose step is over may be applied again. */
    boolean replays();

    @Override
    default Outcome perform(StepAction.Work work, Context context) throws WarehouseException, IOException {
        return new OrderedLoad(work, this, context).perform();
    }
}
