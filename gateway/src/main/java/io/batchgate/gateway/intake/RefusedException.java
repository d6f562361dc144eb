package io.batchgate.gateway.intake;

import io.batchgate.gateway.config.Values;
import io.batchgate.naming.NameException;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import java.io.IOException;

/** Something that a client may not do. The message gives the code, the reason and what to do instead. */
public final class RefusedException extends IOException {
    private final ProblemCode code;
    private final String reason;

    public RefusedException(ProblemCode code, String reason) {
        this(code, reason, code + ": " + reason);
    }

    private RefusedException(ProblemCode code, String reason, String message) {
        super(message);
        this.code = code;
        this.reason = reason;
    }

    public static RefusedException of(NameException wrong) {
        ProblemCode code = switch (wrong.kind()) {
            case MALFORMED -> ProblemCode.BAD_NAME;
            case UNEXPECTED -> ProblemCode.UNKNOWN_FEED;
            case FOREIGN -> ProblemCode.NOT_ALLOWED;
        };
        return new RefusedException(code, String.valueOf(wrong.getMessage()));
    }

    public static RefusedException notAllowed(String reason) {
        return new RefusedException(ProblemCode.NOT_ALLOWED, reason);
    }

    /** A refusal that holds only for now. Its message bears no code, so that a sender tries again. */
    public static RefusedException passing(String reason) {
        return new RefusedException(ProblemCode.NOT_ALLOWED, reason, reason);
    }

    static RefusedException wrongDigest() {
        return new RefusedException(
                ProblemCode.DIGEST_MISMATCH, "the bytes do not have the digest that came with them; send them again");
    }

    public static RefusedException encrypted(String system) {
        return notAllowed(
                "the gateway has no pgp-key for " + system + " to verify an encrypted file with; have it added");
    }

    public static RefusedException tooLarge(String what, String limit, long bytes) {
        return new RefusedException(
                ProblemCode.TOO_LARGE,
                what + " is larger than " + Values.formatSize(bytes) + ", the gateway's limit '" + limit + "'");
    }

    public boolean isTransient() {
        return reason.equals(getMessage());
    }

    public Problem problem() {
        return Problem.ofFile(code, reason);
    }
}
