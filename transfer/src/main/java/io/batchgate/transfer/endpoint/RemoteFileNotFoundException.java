package io.batchgate.transfer.endpoint;

import io.batchgate.message.Message;
import io.batchgate.message.Translatable;
import java.nio.file.NoSuchFileException;

/** A file or folder that an endpoint does not have, with an explanation for users. */
public final class RemoteFileNotFoundException extends NoSuchFileException implements Translatable {

    private final Message message;

    public RemoteFileNotFoundException(Message message) {
        super(null, null, message.toString());
        this.message = message;
    }

    @Override
    public Message message() {
        return message;
    }
}
