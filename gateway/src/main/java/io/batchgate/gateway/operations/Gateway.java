package io.batchgate.gateway.operations;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.batchgate.gateway.activity.Traffic;
import io.batchgate.gateway.https.HttpsServer;
import io.batchgate.gateway.intake.Intake;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.operations.desk.Desk;
import io.batchgate.gateway.settings.HttpsSettings;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.SettingsReader;
import io.batchgate.gateway.sftp.SftpServer;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.tree.Doors;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** A running gateway: its parts, put together and started in order. */
public final class Gateway implements Closeable {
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
            claimData(first, parts);
            Ledger ledger = Ledger.open(first.ledger(), clock);
            parts.register(ledger::close);
            Store store =
                    new Store(first.ledger().data(), () -> settings().limits().minFreeSpace(), clock);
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

    /** Stops the parts, last first. Running checks and steps get some time to end. */
    @Override
    public void close() throws IOException {
        parts.close();
    }

    private void assemble() throws IOException {
        Ledger ledger = plant.ledger();
        Intake intake = new Intake(plant.settings(), ledger, plant.store(), plant.clock());
        plant.store().tidy(day -> ledger.read(books -> books.blobsStarting(day)));
        intake.recover();
        ledger.change(books -> {
            ledger.tasks().releaseAll();
            ledger.chores().releaseAll();
            books.nodes().removeAll();
        });

        Workers workers = new Workers(plant, intake);
        Pulse pulse = parts.register(new Pulse(plant, () -> reload(workers)));
        parts.register(workers);
        workers.follow();
        Doors doors = new Doors(
                new Doors.House(plant.settings(), ledger, plant.store(), intake, plant.traffic(), plant.clock()));
        sftp = parts.register(SftpServer.start(settings, doors));
        HttpsSettings exchange = settings.https();
        https = exchange == null ? null : parts.register(HttpsServer.start(exchange, doors));
        workers.start();
        pulse.start();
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

    /** Makes the data folder private, and keeps a second gateway out of it for as long as this process lives. */
    private static void claimData(Settings settings, Closer parts) throws IOException {
        settings.ledger().makeData();
        FileChannel lock = parts.register(FileChannel.open(
                settings.ledger().data().resolve("gateway.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        if (lock.tryLock() == null) {
            throw new IOException(
                    "another gateway is already serving " + settings.home().folder());
        }
    }
}
