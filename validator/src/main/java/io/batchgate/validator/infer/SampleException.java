package io.batchgate.validator.infer;

import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;

/** A sample from which no feed can be drafted. The message says why. */
public final class SampleException extends Exception {
    public SampleException(String message) {
        super(message);
    }

    static SampleException at(long line, String message) {
        return new SampleException("line " + line + ": " + message);
    }

    static SampleException of(Problem problem) {
        Long line = problem.line();
        String message = problem.message()
                + (problem.code() == ProblemCode.BAD_ENCODING ? "; name the sample's encoding with --encoding" : "");
        return line == null ? new SampleException(message) : at(line, message);
    }
}
