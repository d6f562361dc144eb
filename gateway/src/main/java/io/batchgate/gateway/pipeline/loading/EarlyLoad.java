package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.gateway.pipeline.steps.Pools;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.validator.rows.EarlyRows;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Streams a file's rows into its load's open transaction while a check reads them, so that they are parsed once. The
 * accepted version gets its load step all the same, which finds the work done or does it.
 */
public final class EarlyLoad implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EarlyLoad.class);

    private final String attemptId = UUID.randomUUID().toString();
    private final TrackedFile file;
    private final Settings settings;
    private final Supplier<Settings> inForce;
    private final Destination destination;
    private final Ledger ledger;
    private final Pools pools;
    private volatile @Nullable Version version;
    private volatile @Nullable RowRelay relay;
    private volatile int number;

    /** The version is null while the file is still being uploaded. */
    EarlyLoad(
            TrackedFile file,
            @Nullable Version version,
            Settings settings,
            Supplier<Settings> inForce,
            Destination destination,
            Pools pools) {
        this.settings = settings;
        this.inForce = inForce;
        this.file = file;
        this.version = version;
        this.destination = destination;
        this.ledger = destination.ledger();
        this.pools = pools;
    }

    /** Those under which it began. */
    public Settings settings() {
        return settings;
    }

    /** Gives a load that began during an upload its version. Returns whether the settings are still the same. */
    public boolean bind(Version uploaded) {
        version = uploaded;
        return hasSettingsInForce();
    }

    /** Gives the version's load step the attempt id by which it recognises this load as its own. */
    public Step.Plan adopt(Step.Plan plan) {
        return plan.kind() == Step.Kind.LOAD
                        && plan.name().equals(destination.load().settings().name())
                ? new Step.Plan(plan.kind(), plan.name(), plan.pool(), plan.mutex(), attemptId, plan.slot())
                : plan;
    }

    /** Asks for the digest only after {@link #close}. */
    public EarlyRows rowsOf(Supplier<String> sha256) {
        return (columns, added) -> {
            String pool = StepPlans.loadPool(destination.load().settings());
            Version known = version;
            number = ledger.read(tx -> known == null
                    ? tx.versions().firstFreeNumber(file.id())
                    : tx.versions().nextNumber(known));
            // A new column would reach the table before the verdict, and loads that are waiting go first.
            if (!added.isEmpty()
                    || ledger.read(tx -> tx.steps().nextReady(pool).isPresent())
                    || !pools.tryAcquireSpare(pool)) {
                return EarlyRows.Taker.NONE;
            }
            RowRelay rows = new RowRelay(columns);
            relay = rows;

            Thread loading = new Thread(() -> load(sha256, rows, pool), "early-load");
            loading.setDaemon(true);
            loading.start();
            return rows.awaitTaker();
        };
    }

    /** Lets the load commit if the ledger now says that these very rows are to be loaded, and undoes it otherwise. */
    @Override
    public void close() {
        RowRelay rows = relay;
        if (rows == null) {
            return;
        }
        try {
            if (hasSettingsInForce() && ledger.read(tx -> wasAcceptedAsLoaded(tx, rows.count()))) {
                rows.finish();
            }
        } finally {
            rows.abandon();
        }
    }

    /** Undoes the load, unless {@link #close} has let it commit. */
    public void abandon() {
        Optional.ofNullable(relay).ifPresent(RowRelay::abandon);
    }

    /** After a reload, the step would record its own settings for rows that were loaded under others. */
    private boolean hasSettingsInForce() {
        return inForce.get().feeds().equals(settings.feeds());
    }

    private boolean wasAcceptedAsLoaded(LedgerTransaction tx, long rows) {
        Version settled = tx.versions().get(requireNonNull(version).id());
        return settled.state() == VersionState.ACCEPTED
                && Objects.equals(settled.number(), number)
                && requireNonNull(settled.rows()).good() == rows
                && tx.steps().of(file.id()).stream()
                        .anyMatch(step -> step.attemptId().equals(attemptId) && mayRun(tx, step));
    }

    /** This load does its step's work, so whatever stops the step must stop it too. */
    private static boolean mayRun(LedgerTransaction tx, Step step) {
        return step.state() == Step.State.RUNNING
                || (step.state() == Step.State.PENDING && tx.steps().isFree(step));
    }

    private void load(Supplier<String> sha256, RowRelay rows, String pool) {
        try {
            LoadRoute.Input input = destination
                    .route()
                    .of(attemptId, file.path(), file.feed(), destination.load().rules(), number, sha256, rows);
            destination.loader().append(input.load(), input.rows(), () -> isStillWanted() && !rows.isAbandoned());
        } catch (WarehouseException | IOException e) {
            LOG.debug("{}: the load is left to its step: {}", file.path(), e.getMessage());
        } finally {
            rows.abandon();
            pools.releaseAndWake(pool, ledger);
        }
    }

    /** A database without locks asks again once it has the rows, and so after the verdict. */
    private boolean isStillWanted() {
        Version known = version;
        return ledger.read(tx -> (known == null
                        || tx.versions().get(known.id()).state() == VersionState.CHECKING
                        || Objects.equals(tx.files().get(file.id()).acceptedId(), known.id()))
                && destination.isStillUnamended(tx));
    }
}
