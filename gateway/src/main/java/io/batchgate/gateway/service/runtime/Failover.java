package io.batchgate.gateway.service.runtime;

import io.batchgate.gateway.config.DatabaseSettings;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.pipeline.loading.Warehouses;
import io.batchgate.gateway.ports.GatewayContext;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.loader.spi.WarehouseFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Settles what a gateway that has died or frozen left outside the task queue, which hands its tasks on by itself: its
 * locks in the warehouses, its open uploads and its work files.
 */
record Failover(GatewayContext context, Ledger ledger, Warehouses warehouses) implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Failover.class);
    private static final Duration OVERLOOKED = Duration.ofSeconds(10);

    @Override
    public void run() {
        try {
            Set<String> gone = new HashSet<>(context.store().scratchUsers());
            List<Upload> open = ledger.read(tx -> tx.uploads().stillOpen());
            open.forEach(upload -> gone.add(upload.nodeId()));
            gone.addAll(ledger.read(tx -> tx.nodes().silent()));
            ledger.read(tx -> tx.nodes().alive()).forEach(node -> gone.remove(node.id()));
            gone.remove(ledger.nodeId());
            wakePools();
            for (String node : gone) {
                if (ledger.isStable()) {
                    settle(node, open);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The gateway that was to wake a pool, once it had a free place, may be gone. */
    private void wakePools() {
        List<String> pools = ledger.read(
                tx -> tx.steps().poolsWaitingSince(context.clock().instant().minus(OVERLOOKED)));
        if (!pools.isEmpty()) {
            ledger.change(tx -> pools.forEach(pool -> tx.tasks().add(TaskQueue.Kind.POOL, pool)));
        }
    }

    private void settle(String node, List<Upload> open) throws IOException {
        boolean evicted = true;
        for (DatabaseSettings each : context.settings().get().databases().values()) {
            try {
                if (each.database().has(WarehouseFactory.Capability.EVICTION)) {
                    warehouses.named(each.database().name()).evict(node);
                }
            } catch (WarehouseException e) {
                evicted &= !e.isTransient();
            }
        }
        for (Upload upload : open) {
            if (upload.nodeId().equals(node)) {
                context.intake().takeOver(upload);
            }
        }
        context.store().clearScratch(node);
        if (evicted && ledger.write(tx -> tx.nodes().remove(node))) {
            LOG.warn("A gateway has fallen silent, and its work has been taken over");
        }
    }
}
