package io.batchgate.transfer.endpoint;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Just the bytes that a write promised. Its faults are unchecked, so that no protocol blames the endpoint. */
final class ExactLengthStream extends InputStream {
    private final InputStream content;
    private long left;

    ExactLengthStream(InputStream content, long count) {
        this.content = content;
        this.left = count;
    }

    static final class Failure extends UncheckedIOException {
        Failure(IOException cause) {
            super(cause);
        }
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (length == 0) {
            return 0;
        }
        if (left == 0) {
            return -1;
        }
        try {
            int count = content.read(target, offset, (int) Math.min(length, left));
            if (count < 0) {
                throw new ShortContentException(left);
            }
            left -= count;
            return count;
        } catch (IOException e) {
            throw new Failure(e);
        }
    }
}
