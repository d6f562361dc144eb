package io.batchgate.gateway.pipeline.steps;

import io.batchgate.gateway.config.SystemSettings;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.model.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which steps the settings give a file, and in which pools. */
public final class StepPlans {
    static final String TRIGGER_POOL = "trigger";

    private StepPlans() {}

    public static List<Step.Plan> of(Target target, SystemSettings.@Nullable Deliver deliver) {
        List<Step.Plan> plans = new ArrayList<>();
        if (target.load() != null) {
            plans.add(onTable(Step.Kind.LOAD, target.load()));
        }
        if (target.run() != null) {
            plans.add(Step.Plan.of(Step.Kind.RUN, target.run().action().name(), TRIGGER_POOL, null));
        }
        if (target.http() != null) {
            plans.add(Step.Plan.of(Step.Kind.HTTP, target.http().action().name(), TRIGGER_POOL, null));
        }
        if (deliver != null) {
            plans.add(Step.Plan.of(Step.Kind.DELIVER, deliver.endpoint(), deliveryPool(deliver.endpoint()), null));
        }
        return plans;
    }

    /** Appends run side by side. Every other mode would only wait for the table's lock, so its steps take turns. */
    public static Step.Plan onTable(Step.Kind kind, Target.LoadSettings load) {
        return Step.Plan.of(
                kind,
                load.database() + "." + load.table(),
                loadPool(load.database()),
                load.mode().isOrdered() ? load.tableKey() : null);
    }

    public static String loadPool(String database) {
        return "load " + database;
    }

    /** Whether all of a pool's steps need the same database or endpoint, and so share its outages. */
    public static boolean leadsToOnePlace(String pool) {
        return !pool.equals(TRIGGER_POOL);
    }

    static String deliveryPool(String endpoint) {
        return "deliver " + endpoint;
    }
}
