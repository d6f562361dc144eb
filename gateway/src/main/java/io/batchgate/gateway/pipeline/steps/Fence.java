package io.batchgate.gateway.pipeline.steps;

import java.io.IOException;

/** Goes before whatever others can see. A gateway that was frozen finds here that its work was taken over. */
@FunctionalInterface
public interface Fence {
    void check() throws IOException;
}
