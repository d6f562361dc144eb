package io.batchgate.gateway.operations;

import io.batchgate.gateway.activity.Traffic;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.store.Store;
import java.time.Clock;
import java.util.function.Supplier;

/** The parts that all of a running gateway shares. {@code settings} gives those in force, which a reload replaces. */
public record Plant(Supplier<Settings> settings, Ledger ledger, Store store, Traffic traffic, Clock clock) {}
