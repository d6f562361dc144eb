package io.batchgate.transfer.endpoint;

import io.batchgate.message.Message;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** The endpoint would not do one thing with one file. Unlike after other faults, the connection is still good. */
public final class DeclinedException extends EndpointException {
    public DeclinedException(Message message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Whether this fault concerns one file or folder, so that work on others can go on. */
    public static boolean sparesConnection(IOException fault) {
        return fault instanceof DeclinedException
                || fault instanceof NoSuchFileException
                || (fault instanceof EndpointException known && known.isRefusal());
    }

    /** Throws a fault again, unless it {@linkplain #sparesConnection spares the connection}. */
    public static void throwIfFatal(IOException fault) throws IOException {
        if (!sparesConnection(fault)) {
            throw fault;
        }
    }
}
