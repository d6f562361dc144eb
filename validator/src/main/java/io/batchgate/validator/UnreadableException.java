package io.batchgate.validator;

import io.batchgate.message.Message;
import io.batchgate.message.MessageException;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import java.util.List;

/** Something in a file after which no further record can be read. */
final class UnreadableException extends MessageException {
    private final List<Problem> problems;

    UnreadableException(ProblemCode code, long line, Message message) {
        this(List.of(new Problem(code, line, null, message)));
    }

    UnreadableException(List<Problem> problems) {
        super(problems.get(0).place());
        this.problems = List.copyOf(problems);
    }

    List<Problem> problems() {
        return problems;
    }
}
