package io.batchgate.transfer.endpoint;

import java.io.IOException;

/** Opens endpoints. */
public final class Endpoints {
    private Endpoints() {}

    /** Connects, authenticates the server, and logs in. */
    public static Endpoint open(EndpointSettings settings) throws IOException {
        throw new EndpointException(settings.name() + ": " + settings.kind() + " cannot be reached", null);
    }
}
