package io.batchgate.gateway.intake;

import io.batchgate.gateway.config.Values;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.batchgate.naming.NameException;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;

/** A request that a client may not make. The message gives the code, the reason and what to do instead. */
public final class RefusedException extends MessageIOException {
    private final Problem problem;
    private final boolean isTransient;

    public RefusedException(ProblemCode code, Message reason) {
        this(Problem.ofFile(code, reason), false);
    }

    /** Other programs read the code at the start of the message, so that part is the same in every language. */
    private RefusedException(Problem problem, boolean isTransient) {
        super(
                isTransient
                        ? problem.message()
                        : Message.of("intake.refusal", problem.code().toString(), problem.message()));
        this.problem = problem;
        this.isTransient = isTransient;
    }

    public static RefusedException of(NameException wrong) {
        ProblemCode code = switch (wrong.kind()) {
            case MALFORMED -> ProblemCode.BAD_NAME;
            case UNEXPECTED -> ProblemCode.UNKNOWN_FEED;
            case FOREIGN -> ProblemCode.NOT_ALLOWED;
        };
        return new RefusedException(code, Message.from(wrong));
    }

    public static RefusedException notAllowed(Message reason) {
        return new RefusedException(ProblemCode.NOT_ALLOWED, reason);
    }

    /** A refusal that holds only for now. Its message has no code, so that a sender tries again. */
    public static RefusedException temporary(Message reason) {
        return new RefusedException(Problem.ofFile(ProblemCode.NOT_ALLOWED, reason), true);
    }

    static RefusedException wrongDigest() {
        return new RefusedException(ProblemCode.DIGEST_MISMATCH, Message.of("intake.wrong-digest"));
    }

    public static RefusedException encrypted(String system) {
        return notAllowed(Message.of("intake.no-pgp-key", system));
    }

    public static RefusedException fileTooLarge(long limit) {
        return new RefusedException(
                ProblemCode.TOO_LARGE, Message.of("intake.file-too-large", Values.formatSize(limit)));
    }

    public static RefusedException contentTooLarge(long limit) {
        return new RefusedException(
                ProblemCode.TOO_LARGE, Message.of("intake.content-too-large", Values.formatSize(limit)));
    }

    public static RefusedException controlTooLarge(long limit) {
        return new RefusedException(
                ProblemCode.TOO_LARGE, Message.of("intake.control-too-large", Values.formatSize(limit)));
    }

    public boolean isTransient() {
        return isTransient;
    }

    public Problem problem() {
        return problem;
    }
}
