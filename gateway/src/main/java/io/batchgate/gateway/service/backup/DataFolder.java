package io.batchgate.gateway.service.backup;

import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.LedgerSettings;
import io.batchgate.gateway.config.SettingsException;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The checks that go before any use of a data folder. */
public final class DataFolder {
    private DataFolder() {}

    /** Keeps a second gateway out of the folder until it is closed, or this process ends. */
    public static Closeable lock(LedgerSettings settings) throws IOException {
        settings.createDataFolder();
        FileChannel lock = FileChannel.open(
                settings.data().resolve("gateway.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new MessageIOException(Message.of("service.folder-locked", settings.data()));
        }
        return lock;
    }

    /** A gateway that began anew beside its old ledger would load every file that is sent again a second time. */
    public static void requireNotLeftBehind(Home home, LedgerSettings settings) throws IOException {
        Path old = LedgerSettings.inside(home.data()).file();
        if (Files.exists(old) && !(Files.exists(settings.data()) && Files.isSameFile(home.data(), settings.data()))) {
            throw new SettingsException(Message.of("service.ledger-left-behind", settings.data(), home.data()));
        }
    }
}
