package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** The mode {@code append}: each file has rows of its own, which only its own correction replaces. */
final class AppendStrategy implements LoadStrategy {
    @Override
    public Outcome perform(StepAction.Work work, Context context) throws WarehouseException, IOException {
        Supplier<Optional<Long>> accepted = () -> Optional.ofNullable(
                context.ledger().read(tx -> tx.files().get(work.file().id())).acceptedId());
        if (work.step().kind() == Step.Kind.UNLOAD) {
            context.loader()
                    .remove(
                            context.destination().table(),
                            work.file().path().toString(),
                            () -> accepted.get().isEmpty());
            return Outcome.done(null);
        }
        if (work.step().approval() != Step.Approval.RELEASED && wouldUndoAmendments(work.file(), context)) {
            return Outcome.of(Step.State.HELD, Message.of("pipeline.would-undo-amendments"));
        }
        LoadRoute.Input input =
                context.route().of(new Loadable(work.file(), work.version(), work.definition(), work.step(), false));
        OptionalLong loaded = context.loader()
                .append(
                        input.load(),
                        input.rows(),
                        () -> accepted.get().equals(Optional.of(work.version().id())));
        return loaded.isPresent()
                ? Outcome.done(loaded.getAsLong())
                : Outcome.of(Step.State.SKIPPED, Message.of("pipeline.version-replaced"));
    }

    /** A correction that may be held does not go ahead. */
    @Override
    public boolean canLoadEarly(TrackedFile file, Context context) {
        return file.acceptedId() == null
                || (!context.feeds().of(file.path()).orElseThrow().policy().holdsCorrections()
                        && amenders(context).isEmpty());
    }

    private static boolean wouldUndoAmendments(TrackedFile file, Context context) {
        return !amenders(context).isEmpty()
                && context.ledger()
                        .read(tx -> tx.steps()
                                .lastLoaded(file.id())
                                .filter(loadedAt -> amenders(context).stream()
                                        .anyMatch(feed -> tx.steps().loadedSince(Subject.of(feed.key()), loadedAt)))
                                .isPresent());
    }

    private static List<Feed> amenders(Context context) {
        return context.feeds().amending(context.destination().tableKey());
    }
}
