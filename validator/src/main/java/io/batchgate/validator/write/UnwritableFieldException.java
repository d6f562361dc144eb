package io.batchgate.validator.write;

import io.batchgate.message.Message;
import io.batchgate.message.MessageException;
import io.batchgate.validator.layout.Column;

/** A field that cannot be written. The message is the reason, which never contains the value. */
final class UnwritableFieldException extends MessageException {
    private final Column column;

    UnwritableFieldException(Column column, Message reason) {
        super(reason);
        this.column = column;
    }

    UnwritableException inRow(long row) {
        return new UnwritableException(Message.of("validator.write.row", row, column.displayName(), message()));
    }

    UnwritableException inHeader() {
        return new UnwritableException(Message.of("validator.write.header", column.displayName(), message()));
    }
}
