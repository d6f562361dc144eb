package io.batchgate.transfer.pgp;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Bounds the bytes that are read without giving plaintext, which a cap on the plaintext would never see. */
final class ReadLimit {
    private long left;

    ReadLimit(long bytes) {
        left = bytes;
    }

    void add(long bytes) {
        left += bytes;
    }

    InputStream charge(InputStream stream) {
        return new ProxyInputStream(stream) {
            @Override
            protected void afterRead(int count) throws IOException {
                left -= Math.max(count, 0);
                if (left < 0) {
                    throw PgpRejection.damaged(null);
                }
            }
        };
    }
}
