package io.batchgate.gateway.store;

import java.io.IOException;

/** The data folder's disk is under its floor. It is the gateway's fault, so it never rejects a file. */
public final class DiskFullException extends IOException {
    DiskFullException() {
        super("the gateway's disk has less free space than its limit 'min-free-space'");
    }
}
