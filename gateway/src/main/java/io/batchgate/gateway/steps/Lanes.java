package io.batchgate.gateway.steps;

import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.settings.Settings;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** How many steps of each lane may run at once in this process, so that no lane can hold all workers. */
public final class Lanes {
    private static final int COMMANDS_AT_ONCE = 8;
    private static final int DELIVERIES_AT_ONCE = 4;

    private final Map<String, Semaphore> places = new ConcurrentHashMap<>();
    private final int width;

    public Lanes(Settings settings) {
        places.put(Plans.TRIGGER_LANE, new Semaphore(COMMANDS_AT_ONCE));
        settings.databases()
                .forEach((name, database) -> places.put(Plans.loadLane(name), new Semaphore(database.maxLoads())));
        settings.endpoints()
                .keySet()
                .forEach(name -> places.put(Plans.deliveryLane(name), new Semaphore(DELIVERIES_AT_ONCE)));
        width = places.values().stream().mapToInt(Semaphore::availablePermits).sum();
    }

    /** How many steps can run at once in all. */
    public int width() {
        return width;
    }

    /** Frees a place that was taken outside a lane's worker, and wakes one if steps have queued up meanwhile. */
    public void giveBack(String lane, Ledger ledger) {
        placesOf(lane).release();
        if (ledger.read(books -> books.steps().nextReady(lane)).isPresent()) {
            ledger.change(books -> books.tasks().add(TaskQueue.Kind.LANE, lane));
        }
    }

    /** A lane that the settings no longer have gets one place, in which its steps come to their end. */
    public Semaphore placesOf(String lane) {
        return places.computeIfAbsent(lane, forgotten -> new Semaphore(1));
    }
}
