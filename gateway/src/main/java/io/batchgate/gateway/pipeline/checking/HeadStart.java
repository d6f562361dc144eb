package io.batchgate.gateway.pipeline.checking;

import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.validator.rows.EarlyRows;

/**
 * A load that may begin while its file is being checked. It is only ever a short cut: the accepted version gets its
 * load step all the same, which finds the work done or does it.
 */
public interface HeadStart extends AutoCloseable {
    HeadStart NONE = new HeadStart() {
        @Override
        public Step.Plan adopt(Step.Plan plan) {
            return plan;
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

    /** Gives the version's load step the attempt id by which it recognises this load as its own. */
    Step.Plan adopt(Step.Plan plan);

    EarlyRows rowsOf(String sha256);

    /** Lets the load commit if the ledger now says that these very rows were accepted, and undoes it otherwise. */
    @Override
    void close();
}
