package io.batchgate.cli.demo;

import java.io.IOException;
import java.time.Instant;

/** Something that happens at the bank, and when. */
record Cue(Instant at, Action action) {
    @FunctionalInterface
    interface Action {
        void perform(Stage stage) throws IOException, InterruptedException;
    }
}
