package io.batchgate.gateway.steps;

import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.SystemSettings;
import io.batchgate.gateway.settings.Target;
import io.batchgate.naming.FilePath;
import java.util.ArrayList;
import java.util.List;

/** Which steps the settings give a file, and in which lanes. */
public final class Plans {
    static final String RUN_LANE = "run";

    private Plans() {}

    public static List<Step.Plan> of(Settings settings, FilePath path, Target target) {
        List<Step.Plan> plans = new ArrayList<>();
        Target.LoadSettings load = target.load();
        if (load != null) {
            plans.add(Step.Plan.of(Step.Kind.LOAD, load.database() + "." + load.table(), loadLane(load.database())));
        }
        Target.RunSettings run = target.run();
        if (run != null) {
            plans.add(Step.Plan.of(Step.Kind.RUN, run.command().get(0), RUN_LANE));
        }
        SystemSettings.Deliver deliver = settings.system(path.folder().target()).deliver();
        if (deliver != null) {
            plans.add(Step.Plan.of(Step.Kind.DELIVER, deliver.endpoint(), deliveryLane(deliver.endpoint())));
        }
        return plans;
    }

    public static String loadLane(String database) {
        return "load " + database;
    }

    static String deliveryLane(String endpoint) {
        return "deliver " + endpoint;
    }
}
