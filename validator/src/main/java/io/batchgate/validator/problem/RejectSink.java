package io.batchgate.validator.problem;

import java.io.IOException;

/** Receives every problem of a file's records, on the thread that asked for the check. */
@FunctionalInterface
public interface RejectSink {
    RejectSink NONE = (problem, text) -> {};

    /** Receives one problem, with its record's text as sent, less the terminator. */
    void reject(Problem problem, String text) throws IOException;
}
