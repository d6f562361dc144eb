package io.batchgate.gateway.operations;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import io.batchgate.gateway.activity.Traffic;
import io.batchgate.gateway.https.HttpsServer;
import io.batchgate.gateway.intake.Intake;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.operations.desk.Desk;
import io.batchgate.gateway.settings.HttpsSettings;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.SettingsReader;
import io.batchgate.gateway.sftp.SftpServer;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.tree.Doors;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running gateway: its parts, put together and started in order. */
public final class Gateway implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
    /** How long a stop waits after an upload, for its control file. */
    private static final Duration CONTROL_FILE_GRACE = Duration.ofSeconds(2);

    private final Closer parts = Closer.create();
    private final SettingsReader reader;
    private final Plant plant;
    private volatile Settings settings;
    private @Nullable SftpServer sftp;
    private @Nullable HttpsServer https;

    private Gateway(SettingsReader reader, Settings first, Clock clock) throws IOException {
        this.reader = reader;
        this.settings = first;
        try {
            DataFolder.requireNotLeftBehind(first.home(), first.ledger());
            if (first.ledger().shared() == null) {
                parts.register(DataFolder.lock(first.ledger()));
            }
            Ledger ledger = Ledger.open(first.ledger(), clock);
            parts.register(ledger::close);
            Store store = new Store(
                    first.ledger().data(),
                    ledger.nodeId(),
                    () -> settings().limits().minFreeSpace(),
                    clock);
            this.plant = new Plant(this::settings, ledger, store, new Traffic(this::settings, ledger, clock), clock);
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    /** Opens the ledger and the store. It takes no file and does no work before {@link #begin}. */
    public static Gateway prepare(SettingsReader reader, Clock time) throws IOException {
        Settings settings = reader.all();
        return new Gateway(reader, settings, time.withZone(settings.timezone()));
    }

    /** Returns once its ports listen. */
    public static Gateway start(SettingsReader reader, Clock time) throws IOException {
        Gateway gateway = prepare(reader, time);
        gateway.begin();
        return gateway;
    }

    /** Returns once its ports listen. If it throws, the gateway is closed. */
    public void begin() throws IOException {
        try {
            assemble();
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    /** Those in force. */
    public Settings settings() {
        return settings;
    }

    public Desk desk() {
        return new Desk(plant);
    }

    public int sftpPort() {
        return requireNonNull(sftp, "it has not begun").port();
    }

    /** Only for a gateway whose settings have {@code https}. */
    public int httpsPort() {
        return requireNonNull(https, "https is not set").port();
    }

    /** Takes nothing new, lets what is under way end for at most the limit {@code stop-time}, and stops the parts. */
    @Override
    public void close() throws IOException {
        parts.close();
    }

    private void assemble() throws IOException {
        Ledger ledger = plant.ledger();
        Intake intake = new Intake(plant.settings(), ledger, plant.store(), plant.clock());
        if (ledger.isShared()) {
            plant.store().tidy(this::knownBlobs, plant.clock().instant().minus(Duration.ofDays(1)));
        } else {
            recoverAlone(intake);
        }

        Workers workers = new Workers(plant, intake);
        Pulse pulse = parts.register(new Pulse(plant, () -> reload(workers)));
        parts.register(workers);
        workers.follow();
        pulse.start();
        Doors doors = new Doors(
                new Doors.House(plant.settings(), ledger, plant.store(), intake, plant.traffic(), plant.clock()));
        sftp = parts.register(SftpServer.start(settings, doors));
        HttpsSettings exchange = settings.https();
        https = exchange == null ? null : parts.register(HttpsServer.start(exchange, doors));
        workers.start();
        parts.register(() -> windDown(intake, workers));
    }

    /** A gateway that knows itself to be the only one need not wait for a crashed one's heartbeat to stop. */
    private void recoverAlone(Intake intake) throws IOException {
        for (String gone : plant.store().scratchUsers()) {
            plant.store().clearScratch(gone);
        }
        plant.store().tidy(this::knownBlobs, Instant.MAX);
        intake.recover();
        plant.ledger().change(books -> {
            books.tasks().releaseAll();
            plant.ledger().chores().releaseAll();
            books.nodes().removeAll();
        });
    }

    private Set<Blob> knownBlobs(String day) {
        return plant.ledger().read(books -> books.blobsStarting(day));
    }

    private void windDown(Intake intake, Workers workers) {
        requireNonNull(sftp).stopListening();
        Optional.ofNullable(https).ifPresent(HttpsServer::stopListening);
        intake.windDown();
        workers.windDown();
        Stopwatch waited = Stopwatch.createStarted();
        Duration quietFrom = Duration.ZERO;
        while (waited.elapsed().compareTo(quietFrom) < 0
                || !plant.traffic().meters().isIdle()
                || !plant.ledger().tasks().isIdle()) {
            if (waited.elapsed().compareTo(settings.limits().stopTime()) >= 0) {
                LOG.warn("Something is still under way after the limit 'stop-time', and is cut");
                return;
            }
            if (!plant.traffic().meters().isIdle()) {
                quietFrom = waited.elapsed().plus(CONTROL_FILE_GRACE);
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
        }
    }

    /** Whatever can be wrong is found before anything changes. */
    private void reload(Workers workers) throws IOException {
        Settings fresh = reader.again().all();
        fresh.requireFitting(settings);
        if (https != null) {
            https.renew(requireNonNull(fresh.https()));
        }
        settings = fresh;
        workers.follow();
    }
}
