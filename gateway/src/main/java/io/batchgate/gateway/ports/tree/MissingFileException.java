package io.batchgate.gateway.ports.tree;

import io.batchgate.message.Message;
import io.batchgate.message.Translatable;
import java.nio.file.NoSuchFileException;

/** A path that does not exist, with the reason why it cannot. */
public final class MissingFileException extends NoSuchFileException implements Translatable {
    private final Message reason;

    MissingFileException(TreePath path, Message reason) {
        super(path.toString(), null, reason.toString());
        this.reason = reason;
    }

    @Override
    public Message message() {
        return reason;
    }
}
