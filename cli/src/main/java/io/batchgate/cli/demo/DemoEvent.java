package io.batchgate.cli.demo;

import java.io.IOException;
import java.time.Instant;

/** Something that happens at the bank, and when. */
record DemoEvent(Instant at, Handler handler) {
    @FunctionalInterface
    interface Handler {
        void perform(BankActions actions) throws IOException, InterruptedException;
    }
}
