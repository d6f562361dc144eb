package io.batchgate.gateway.operations;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.batchgate.gateway.https.HttpsServer;
import io.batchgate.gateway.intake.Intake;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.settings.Home;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.Throttles;
import io.batchgate.gateway.sftp.SftpServer;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.tree.Doors;
import io.batchgate.gateway.tree.Tree;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** A running gateway: its parts, put together and started in order. */
public final class Gateway implements Closeable {
    private final Closer parts;
    private final SftpServer sftp;
    private final @Nullable HttpsServer https;

    private Gateway(Closer parts, SftpServer sftp, @Nullable HttpsServer https) {
        this.parts = parts;
        this.sftp = sftp;
        this.https = https;
    }

    /** Returns once its ports listen. */
    public static Gateway start(Settings settings, Clock time) throws IOException {
        Closer parts = Closer.create();
        try {
            return assemble(settings, time.withZone(settings.timezone()), parts);
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    public int sftpPort() {
        return sftp.port();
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

    private static Gateway assemble(Settings settings, Clock clock, Closer parts) throws IOException {
        Home home = settings.home();
        claimData(home, parts);
        Ledger ledger = Ledger.open(home.ledgerFile(), clock);
        parts.register(ledger::close);
        Store store = new Store(home.data(), settings.limits().minFreeSpace(), clock);
        Intake intake = new Intake(settings, ledger, store, clock);

        store.tidy(day -> ledger.read(books -> books.blobsStarting(day)));
        intake.recover();
        ledger.tasks().releaseAll();

        Throttles throttles = new Throttles(settings, clock);
        Workers workers = parts.register(new Workers(settings, ledger, store, intake, throttles, clock));
        Doors doors =
                new Doors(settings, throttles, system -> new Tree(system, settings, ledger, store, intake, clock));
        SftpServer sftp = parts.register(SftpServer.start(settings, doors));
        HttpsServer https =
                settings.https() == null ? null : parts.register(HttpsServer.start(settings.https(), doors));
        workers.start();
        return new Gateway(parts, sftp, https);
    }

    /** Makes the data folder private, and keeps a second gateway out of it for as long as this process lives. */
    private static void claimData(Home home, Closer parts) throws IOException {
        Files.setPosixFilePermissions(
                Files.createDirectories(home.data()), PosixFilePermissions.fromString("rwx------"));
        FileChannel lock = parts.register(FileChannel.open(
                home.data().resolve("gateway.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        if (lock.tryLock() == null) {
            throw new IOException("another gateway is already serving " + home.folder());
        }
    }
}
