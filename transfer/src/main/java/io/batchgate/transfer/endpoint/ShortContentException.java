package io.batchgate.transfer.endpoint;

import io.batchgate.message.Message;
import io.batchgate.message.Translatable;
import java.io.EOFException;

/** Content that ended before the length that an upload announced. It is not the endpoint's fault. */
public final class ShortContentException extends EOFException implements Translatable {

    private final long missingBytes;

    public ShortContentException(long missingBytes) {
        this.missingBytes = missingBytes;
    }

    @Override
    public Message message() {
        return Message.of("transfer.content-too-short", missingBytes);
    }

    @Override
    public String getMessage() {
        return message().toString();
    }
}
