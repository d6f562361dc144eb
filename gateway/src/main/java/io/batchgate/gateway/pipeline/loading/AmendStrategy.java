package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.Extent;
import java.io.IOException;

/** The modes {@code update} and {@code delete}, which change other feeds' rows and cannot be undone. */
record AmendStrategy(Operation operation) implements OrderedStrategy {
    @Override
    public Outcome perform(StepAction.Work work, Context context) throws WarehouseException, IOException {
        return work.step().kind() == Step.Kind.UNLOAD && work.step().approval() != Step.Approval.RELEASED
                ? Outcome.of(Step.State.HELD, Message.of("pipeline.cannot-undo"))
                : OrderedStrategy.super.perform(work, context);
    }

    @Override
    public LoadPlan plan(Step step, LoadPlan.Facts facts, TableChange table, boolean amended) {
        return LoadPlan.amending(facts);
    }

    @Override
    public Operation operation(Extent extent) {
        return operation;
    }

    /** An amendment is never made again, even if the table has since been rebuilt. */
    @Override
    public boolean replays() {
        return false;
    }
}
