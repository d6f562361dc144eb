package io.batchgate.gateway.ports.https;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.netty.handler.codec.http.HttpResponseStatus;

/** A request that is answered with this status, and with the message as its reason. */
final class HttpStatusException extends MessageIOException {
    private final HttpResponseStatus status;

    HttpStatusException(HttpResponseStatus status, Message reason) {
        super(reason);
        this.status = status;
    }

    static HttpStatusException badRequest(Message reason) {
        return new HttpStatusException(HttpResponseStatus.BAD_REQUEST, reason);
    }

    HttpResponseStatus status() {
        return status;
    }
}
