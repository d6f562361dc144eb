package io.batchgate.gateway.steps;

import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.settings.SystemSettings;
import io.batchgate.gateway.settings.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which steps the settings give a file, and in which lanes. */
public final class Plans {
    static final String TRIGGER_LANE = "trigger";

    private Plans() {}

    public static List<Step.Plan> of(Target target, SystemSettings.@Nullable Deliver deliver) {
        List<Step.Plan> plans = new ArrayList<>();
        if (target.load() != null) {
            plans.add(onTable(Step.Kind.LOAD, target.load()));
        }
        if (target.run() != null) {
            plans.add(Step.Plan.of(Step.Kind.RUN, target.run().action().name(), TRIGGER_LANE, null));
        }
        if (target.http() != null) {
            plans.add(Step.Plan.of(Step.Kind.HTTP, target.http().action().name(), TRIGGER_LANE, null));
        }
        if (deliver != null) {
            plans.add(Step.Plan.of(Step.Kind.DELIVER, deliver.endpoint(), deliveryLane(deliver.endpoint()), null));
        }
        return plans;
    }

    /** Appends run side by side. Every other mode would only wait for the table's lock, so its steps take turns. */
    public static Step.Plan onTable(Step.Kind kind, Target.LoadSettings load) {
        return Step.Plan.of(
                kind,
                load.database() + "." + load.table(),
                loadLane(load.database()),
                load.mode() == Target.Mode.APPEND ? null : load.tableKey());
    }

    public static String loadLane(String database) {
        return "load " + database;
    }

    /** Whether all of a lane's steps need the same database or endpoint, and so share its outages. */
    public static boolean leadsToOnePlace(String lane) {
        return !lane.equals(TRIGGER_LANE);
    }

    static String deliveryLane(String endpoint) {
        return "deliver " + endpoint;
    }
}
