package io.batchgate.gateway.pipeline.deriving;

import io.batchgate.gateway.ledger.Derivations;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.message.Message;
import io.batchgate.message.MessageException;

/** Why a file cannot be derived until a person acts. The message has no field value. */
final class UnderivableException extends MessageException {
    private final Step.State state;
    private final Derivations.Hold hold;

    private UnderivableException(Step.State state, Derivations.Hold hold, Message message) {
        super(message);
        this.state = state;
        this.hold = hold;
    }

    static UnderivableException failed(Message message) {
        return new UnderivableException(Step.State.FAILED, Derivations.Hold.NOTHING, message);
    }

    static UnderivableException held(Derivations.Hold hold, Message message) {
        return new UnderivableException(Step.State.HELD, hold, message);
    }

    Derivations.Hold hold() {
        return hold;
    }

    Outcome outcome() {
        return Outcome.of(state, message());
    }
}
