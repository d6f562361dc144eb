package io.batchgate.gateway.pipeline.deriving;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Fence;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.IOException;
import java.util.function.Supplier;

/** Keeps a step from handing on a copy that was made before its target got {@code drop}, {@code mask} or {@code where}. */
public record RestrictionGuard(Supplier<Settings> settings, Ledger ledger, StepAction action) implements StepAction {
    @Override
    public Outcome perform(Work work) throws IOException {
        if (isAllowed(work)) {
            // A reload may come in the middle of a long delivery.
            Fence fence = () -> {
                work.fence().check();
                if (!isAllowed(work)) {
                    throw new MessageIOException(refusal(work));
                }
            };
            return action.perform(
                    new Work(work.step(), work.file(), work.version(), work.definition(), work.target(), fence));
        }
        if (!ledger.read(tx -> files(tx).canRemake(work.file()))) {
            return Outcome.of(Step.State.FAILED, refusal(work));
        }
        return Outcome.of(Step.State.SKIPPED, Message.of("pipeline.derivation-changed"))
                .then(tx -> {
                    if (tx.steps().get(work.step().id()).current()) {
                        files(tx).remake(tx.files().get(work.file().id()), Step.Approval.NONE);
                    }
                });
    }

    @Override
    public void takenOver(Step step) {
        action.takenOver(step);
    }

    @Override
    public boolean isRepeatable(Step step, Target target) {
        return action.isRepeatable(step, target);
    }

    private boolean isAllowed(Work work) {
        return work.version().isAllowed(work.file().path(), settings.get().feeds());
    }

    private DerivedFiles files(LedgerTransaction tx) {
        return new DerivedFiles(tx, Catalog.of(settings.get()));
    }

    private static Message refusal(Work work) {
        return Message.of("pipeline.copy-not-allowed", work.file().path());
    }
}
