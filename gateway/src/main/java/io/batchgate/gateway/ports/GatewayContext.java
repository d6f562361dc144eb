package io.batchgate.gateway.ports;

import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.intake.Intake;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.monitoring.activity.Traffic;
import io.batchgate.gateway.store.Store;
import java.time.Clock;
import java.util.function.Supplier;

/** The parts that all of a running gateway shares. {@code settings} gives those in force, which a reload replaces. */
public record GatewayContext(
        Supplier<Settings> settings, Ledger ledger, Store store, Intake intake, Traffic traffic, Clock clock) {}
