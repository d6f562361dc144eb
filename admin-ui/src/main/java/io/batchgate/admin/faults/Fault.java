package io.batchgate.admin.faults;

/** Why a request was not carried out. */
public record Fault(int status, String message) {
    /** An exception's own message may quote a field, so it goes to the log only. */
    static final Fault INTERNAL = new Fault(500, "the gateway could not answer; its log says why");

    static final Fault NOWHERE = new Fault(404, "there is nothing at this address");
    static final String MALFORMED = "the request is malformed or too large";
}
