package io.batchgate.gateway.checking;

import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.settings.Target;
import io.batchgate.validator.rows.EarlyRows;
import java.util.UUID;

/**
 * A load that may begin while its file is being checked. It is only ever a short cut: the accepted version gets its
 * load step all the same, which finds the work done or does it.
 */
public interface HeadStart extends AutoCloseable {
    HeadStart NONE = new HeadStart() {
        @Override
        public String attemptId() {
            return UUID.randomUUID().toString();
        }

        @Override
        public EarlyRows rowsOf(String sha256) {
            return EarlyRows.NONE;
        }

        @Override
        public void close() {}
    };

    @FunctionalInterface
    interface Source {
        HeadStart offer(TrackedFile file, Version version, Target target);
    }

    /** What the version's load step must be given, to recognise this load as its own. */
    String attemptId();

    EarlyRows rowsOf(String sha256);

    /** Lets the load commit if the ledger now says that these very rows were accepted, and undoes it otherwise. */
    @Override
    void close();
}
