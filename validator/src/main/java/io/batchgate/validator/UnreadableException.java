package io.batchgate.validator;

import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import java.util.List;

/** Something in a file after which no further record can be read. */
final class UnreadableException extends Exception {
    private final List<Problem> problems;

    UnreadableException(ProblemCode code, long line, String message) {
        this(List.of(new Problem(code, line, null, message)));
    }

    UnreadableException(List<Problem> problems) {
        super(problems.get(0).code().toString());
        this.problems = List.copyOf(problems);
    }

    List<Problem> problems() {
        return problems;
    }
}
