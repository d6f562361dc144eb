package io.batchgate.gateway.https;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;

/** A request that is answered with this status, and with the message as its reason. */
final class Objection extends IOException {
    private final HttpResponseStatus status;

    Objection(HttpResponseStatus status, String reason) {
        super(reason);
        this.status = status;
    }

    static Objection badRequest(String reason) {
        return new Objection(HttpResponseStatus.BAD_REQUEST, reason);
    }

    HttpResponseStatus status() {
        return status;
    }
}
