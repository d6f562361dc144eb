package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.TableLoader;
import io.batchgate.loader.spi.WarehouseException;
import java.io.IOException;

/** What one mode does with a file that is loaded or withdrawn. */
interface LoadStrategy {
    /** What a strategy works with. */
    record Context(Feeds feeds, Ledger ledger, LoadRoute route, TableLoader loader) {
        Target.LoadSettings destination() {
            return route.destination();
        }
    }

    static LoadStrategy of(LoadMode mode) {
        return switch (mode) {
            case APPEND -> new AppendStrategy();
            case REPLACE, UPSERT -> new RebuildStrategy(mode.takesIncrements());
            case UPDATE -> new AmendStrategy(TableChange::update);
            case DELETE -> new AmendStrategy(TableChange::delete);
        };
    }

    Outcome perform(StepAction.Work work, Context context) throws WarehouseException, IOException;

    /** Whether a file's rows may stream into the table while it is being checked. */
    default boolean canLoadEarly(TrackedFile file, Context context) {
        return false;
    }
}
