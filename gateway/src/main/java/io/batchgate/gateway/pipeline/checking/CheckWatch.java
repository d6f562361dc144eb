package io.batchgate.gateway.pipeline.checking;

import io.batchgate.validator.rows.Content;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.input.ProxyInputStream;

/** Stops a check whose version has been withdrawn meanwhile, by failing its next read. It asks the ledger once a second. */
final class CheckWatch {
    private static final long INTERVAL = TimeUnit.SECONDS.toNanos(1);

    private final BooleanSupplier stillWanted;
    private volatile long lastAsked = System.nanoTime();

    CheckWatch(BooleanSupplier stillWanted) {
        this.stillWanted = stillWanted;
    }

    Submission.Bytes around(Submission.Bytes bytes) {
        Content watched = () -> new ProxyInputStream(bytes.content().open()) {
            @Override
            protected void beforeRead(int count) throws IOException {
                look();
            }
        };
        return new Submission.Bytes(watched, bytes.size(), bytes.sha256());
    }

    void look() throws IOException {
        if (System.nanoTime() - lastAsked > INTERVAL) {
            if (!stillWanted.getAsBoolean()) {
                throw new InterruptedIOException("The check is no longer wanted");
            }
            lastAsked = System.nanoTime();
        }
    }
}
