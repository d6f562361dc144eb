package io.batchgate.gateway.pipeline.steps;

import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How one try of a step ended.
 *
 * @param message says what to do, and holds no secret
 * @param progressed whether a try that has to be repeated got further, so that the next need not wait
 * @param attempt what a job's command or script wrote
 * @param effect what else changes in the ledger, along with the step
 */
public record Outcome(
        Step.State state,
        @Nullable Message message,
        @Nullable Long rows,
        boolean progressed,
        Step.@Nullable Attempt attempt,
        Consumer<LedgerTransaction> effect) {

    public static Outcome of(Step.State state, Message message) {
        return new Outcome(state, message, null, false, null, tx -> {});
    }

    public static Outcome done(@Nullable Long rows) {
        return new Outcome(Step.State.DONE, null, rows, false, null, tx -> {});
    }

    public static Outcome progressed(Message message) {
        return new Outcome(Step.State.RETRYING, message, null, true, null, tx -> {});
    }

    public static Outcome of(WarehouseException failure) {
        return of(failure.isTransient() ? Step.State.RETRYING : Step.State.FAILED, Message.from(failure));
    }

    /** For a try that ended at an unknown point. */
    public static Outcome interrupted(boolean repeatable, Message cause) {
        return repeatable
                ? of(Step.State.RETRYING, Message.of("pipeline.interrupted", cause))
                : of(Step.State.HELD, Message.of("pipeline.interrupted-in-doubt", cause));
    }

    /** For a fault of the gateway's own, before which nothing was done. */
    public static Outcome of(IOException fault) {
        return of(Step.State.RETRYING, Message.of("pipeline.gateway-fault", fault));
    }

    public Outcome with(Step.Attempt newAttempt) {
        return new Outcome(state, message, rows, progressed, newAttempt, effect);
    }

    public Outcome saying(Message newMessage) {
        return new Outcome(state, newMessage, rows, progressed, attempt, effect);
    }

    public Outcome then(Consumer<LedgerTransaction> further) {
        return new Outcome(state, message, rows, progressed, attempt, effect.andThen(further));
    }
}
