package io.batchgate.gateway.steps;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.settings.Settings;
import java.util.HashMap;
import java.util.Map;

/** How many steps of each lane may run at once in this process, so that no lane can hold all workers. */
public final class Lanes {
    private static final int COMMANDS_AT_ONCE = 8;
    private static final int DELIVERIES_AT_ONCE = 4;

    private final Multiset<String> taken = HashMultiset.create();
    private Map<String, Integer> places = Map.of();

    /** Takes the lanes of these settings, and returns how many steps can run at once in all. */
    public synchronized int follow(Settings settings) {
        places = new HashMap<>(Map.of(Plans.TRIGGER_LANE, COMMANDS_AT_ONCE));
        settings.databases().forEach((name, database) -> places.put(Plans.loadLane(name), database.maxLoads()));
        settings.endpoints().keySet().forEach(name -> places.put(Plans.deliveryLane(name), DELIVERIES_AT_ONCE));
        return places.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** A lane that the settings no longer have gets one place, in which its steps come to their end. */
    public synchronized boolean tryTake(String lane) {
        return taken.count(lane) < places.getOrDefault(lane, 1) && taken.add(lane);
    }

    synchronized void release(String lane) {
        taken.remove(lane);
    }

    /** Frees a place that was taken outside a lane's worker, and wakes one if steps have queued up meanwhile. */
    public void giveBack(String lane, Ledger ledger) {
        release(lane);
        if (ledger.read(books -> books.steps().nextReady(lane)).isPresent()) {
            ledger.change(books -> books.tasks().add(TaskQueue.Kind.LANE, lane));
        }
    }
}
