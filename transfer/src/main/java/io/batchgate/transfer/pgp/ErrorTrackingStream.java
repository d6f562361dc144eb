package io.batchgate.transfer.pgp;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Remembers a fault of the stream under a message, which Bouncy Castle may wrap, or mistake for the end. */
final class ErrorTrackingStream extends InputStream {
    private final InputStream ciphertext;
    private @Nullable Exception fault;

    ErrorTrackingStream(InputStream ciphertext) {
        this.ciphertext = ciphertext;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        throwFault();
        try {
            return ciphertext.read(buffer, offset, length);
        } catch (IOException | RuntimeException e) {
            fault = e;
            throw e;
        }
    }

    void throwFault() throws IOException {
        if (fault instanceof IOException checked) {
            throw checked;
        }
        if (fault instanceof RuntimeException unchecked) {
            throw unchecked;
        }
    }
}
