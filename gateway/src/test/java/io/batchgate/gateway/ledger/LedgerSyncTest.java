package io.batchgate.gateway.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.batchgate.gateway.config.LedgerSettings;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.naming.FilePath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

class LedgerSyncTest {
    @TempDir
    private Path data;

    @Test
    void aChangeThatCanWaitIsSeenAtOnceAndIsSyncedByTheNext() throws Exception {
        FilePath path = FilePath.parse(Samples.PATH);
        try (Ledger ledger = Ledger.open(LedgerSettings.inside(data), Clock.systemUTC())) {
            deleteLog(ledger);
            TrackedFile file = ledger.write(tx -> tx.files().track(path, "account"), made -> true);
            assertThat(ledger.<Optional<TrackedFile>>read(tx -> tx.files().find(path)))
                    .contains(file);

            assertThatThrownBy(ledger::sync).isInstanceOf(UncheckedIOException.class);
            assertThatThrownBy(() -> ledger.write(tx -> true)).isInstanceOf(UncheckedIOException.class);
            assertThatThrownBy(() -> ledger.write(tx -> true, made -> false)).isInstanceOf(UncheckedIOException.class);
        }
    }

    @Test
    void whatFollowsACommitWaitsForItsSync() throws Exception {
        AtomicInteger followed = new AtomicInteger();
        Function<LedgerTransaction, Boolean> change = tx -> {
            LedgerTransaction.afterCommit(followed::incrementAndGet);
            return true;
        };
        try (Ledger ledger = Ledger.open(LedgerSettings.inside(data), Clock.systemUTC())) {
            ledger.write(change, made -> true);
            assertThat(followed).hasValue(1);
        }
        try (Ledger ledger = Ledger.open(LedgerSettings.inside(data), Clock.systemUTC())) {
            deleteLog(ledger);
            assertThatThrownBy(() -> ledger.write(change, made -> true)).isInstanceOf(UncheckedIOException.class);
            assertThat(followed).hasValue(1);
        }
    }

    @Test
    void aNewWritingConnectionSyncsTheLogThatIsThereThen() throws Exception {
        Ledger.migrate(LedgerSettings.inside(data));
        Engine.DataSources sources = Engine.of(LedgerSettings.inside(data)).forGateway();
        try {
            HikariDataSource writer = (HikariDataSource) sources.writer();
            JdbcTemplate jdbc = new JdbcTemplate(writer);
            jdbc.execute("create table first (id integer)");
            sources.sync().run();

            writer.getHikariPoolMXBean().softEvictConnections();
            jdbc.execute("create table second (id integer)");
            Files.delete(log());
            assertThatThrownBy(sources.sync()::run).hasCauseInstanceOf(NoSuchFileException.class);
        } finally {
            sources.closing().forEach(Runnable::run);
        }
    }

    @Test
    void anInterruptedThreadLeavesTheLogOpenForOthers() throws Exception {
        try (Ledger ledger = Ledger.open(LedgerSettings.inside(data), Clock.systemUTC())) {
            ledger.write(tx -> true);
            Thread.currentThread().interrupt();
            try {
                ledger.sync();
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            assertThatNoException().isThrownBy(ledger::sync);
        }
    }

    private Path log() {
        return Path.of(LedgerSettings.inside(data).file() + "-wal");
    }

    /** SQLite keeps the file open and goes on, but nobody can sync it by its name. */
    private void deleteLog(Ledger ledger) throws IOException {
        // Both sides must have the log open first.
        ledger.read(tx -> tx.nodes().alive());
        ledger.write(tx -> tx.nodes().alive(), made -> true);
        Files.delete(log());
    }
}
