package io.batchgate.gateway.ports.https;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;

/** A request that is answered with this status, and with the message as its reason. */
final class HttpStatusException extends IOException {
    private final HttpResponseStatus status;

    HttpStatusException(HttpResponseStatus status, String reason) {
        super(reason);
        this.status = status;
    }

    static HttpStatusException badRequest(String reason) {
        return new HttpStatusException(HttpResponseStatus.BAD_REQUEST, reason);
    }

    HttpResponseStatus status() {
        return status;
    }
}
