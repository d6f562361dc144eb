package io.batchgate.gateway.pipeline.steps;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TaskQueue;
import java.util.HashMap;
import java.util.Map;

/** How many steps of each pool may run at once in this process, so that no pool can hold all workers. */
public final class Pools {
    private static final int COMMANDS_AT_ONCE = 8;
    private static final int DELIVERIES_AT_ONCE = 4;
    private static final int DERIVATIONS_AT_ONCE = 2;

    private final Multiset<String> taken = HashMultiset.create();
    private Map<String, Integer> slots = Map.of();

    /** Takes the pools of these settings, and returns how many steps can run at once in all. */
    public synchronized int follow(Settings settings) {
        slots = new HashMap<>(
                Map.of(StepPlans.TRIGGER_POOL, COMMANDS_AT_ONCE, StepPlans.DERIVE_POOL, DERIVATIONS_AT_ONCE));
        settings.databases().forEach((name, database) -> slots.put(StepPlans.loadPool(name), database.maxLoads()));
        settings.endpoints().keySet().forEach(name -> slots.put(StepPlans.deliveryPool(name), DELIVERIES_AT_ONCE));
        return slots.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** A pool that the settings no longer have gets one slot, in which its steps come to their end. */
    public synchronized boolean tryAcquire(String pool) {
        return taken.count(pool) < slotsOf(pool) && taken.add(pool);
    }

    /** For work that can be left undone, and so never takes the last of several slots. */
    public synchronized boolean tryAcquireSpare(String pool) {
        return taken.count(pool) < Math.max(1, slotsOf(pool) - 1) && taken.add(pool);
    }

    FairShare share(LedgerTransaction tx, String pool) {
        return FairShare.of(tx, pool, slotsOf(pool));
    }

    private synchronized int slotsOf(String pool) {
        return slots.getOrDefault(pool, 1);
    }

    synchronized void release(String pool) {
        taken.remove(pool);
    }

    /** Frees a slot that was taken outside a pool's worker, and wakes one if steps have queued up meanwhile. */
    public void releaseAndWake(String pool, Ledger ledger) {
        release(pool);
        if (ledger.read(tx -> tx.steps().nextReady(pool)).isPresent()) {
            ledger.change(tx -> tx.tasks().add(TaskQueue.Kind.POOL, pool));
        }
    }
}
