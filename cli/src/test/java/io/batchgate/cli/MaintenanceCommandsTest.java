package io.batchgate.cli;

import static io.batchgate.gateway.ledger.model.Receipt.State.DONE;
import static io.batchgate.gateway.ledger.model.Receipt.State.REJECTED;
import static io.batchgate.gateway.testing.Samples.FETCHED;
import static io.batchgate.gateway.testing.Samples.LOADED;
import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.gateway.testing.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.loader.testing.Postgres;
import io.batchgate.naming.Parts;
import io.batchgate.transfer.testing.Programs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.PublicKey;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verifying, backing up and restoring a home, and moving its ledger. */
class MaintenanceCommandsTest extends GatewayTest {
    @Test
    void verifyFindsAChangedTruncatedOrMissingFileAndABackupReportsThem() throws Exception {
        start(FETCHED);
        for (int day = 1; day <= 4; day++) {
            done(path(day), "a|" + day + "\n");
        }
        source.write(source.create(PATH), 0, "still open");
        assertThat(run("verify").out(0)).isEqualTo("4 files of 16 bytes matched the ledger.\n");

        Files.writeString(stored("a|1\n"), "a|9\n");
        Files.writeString(stored("a|2\n"), "a|");
        Files.move(stored("a|3\n"), stored("a|3\n").resolveSibling("stray"));
        assertThat(run("verify").out(1).lines())
                .anyMatch(line -> line.contains(path(1)) && line.endsWith("the file's bytes have changed"))
                .anyMatch(
                        line -> line.contains(path(2)) && line.endsWith("the file has 2 bytes, and the ledger says 4"))
                .anyMatch(line -> line.contains(path(3)) && line.endsWith("the file is missing"))
                .anyMatch(line -> line.matches("Not in the ledger: .*stray"));
        assertThat(run("verify", "--quick").out(1)).contains("2 missing or damaged");
        assertThat(run("backup", folder.resolve("backup").toString()).out(1)).contains("3 missing or damaged");
    }

    /** The sender replaces waiting data all the time, which deletes files that a snapshot may name. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBackupOfABusyGatewayRestoresAllThatWasAcknowledgedAndDoublesNoRow(boolean sharedLedger) throws Exception {
        if (sharedLedger) {
            shareLedger();
            home.warehouse(Postgres.shared().newDatabase());
        }
        start(LOADED);
        PublicKey hostKey = source.hostKey();
        AtomicInteger acknowledged = new AtomicInteger();
        AtomicBoolean sending = new AtomicBoolean(true);
        FutureTask<Void> sender = new FutureTask<>(() -> {
            while (sending.get()) {
                String next = dated(acknowledged.get());
                source.put(next, "replaced before its control file came");
                source.drop(next, "a|1\n");
                acknowledged.incrementAndGet();
            }
            return null;
        });
        new Thread(sender).start();
        int before = await().until(acknowledged::get, count -> count >= 10);
        Path backup = folder.resolve("backup");
        run("backup", backup.toString()).out(0);
        sending.set(false);
        sender.get();
        assertThat(run("backup", backup.toString()).err(2)).contains("not empty");
        home.expect(dated(acknowledged.get() - 1), DONE);

        gateway.close();
        assertThat(run("restore", backup.toString()).err(2)).contains("not empty");
        home.loseLedger();
        Files.writeString(home.home().settingsFile(), settingsWithoutData());
        run("restore", backup.toString()).out(0);
        assertThat(run("verify").out(0)).doesNotContain("Not in the ledger");
        start(LOADED);
        assertThat(source.hostKey()).isEqualTo(hostKey);
        Client target = gateway.login("EDW");
        for (int file = 0; file < acknowledged.get(); file++) {
            if (file >= before) {
                source.drop(dated(file), "a|1\n");
            }
            home.expect(dated(file), DONE);
            assertThat(target.get(dated(file))).contains("a|1\n");
        }
        assertThat(home.query("select count(*), count(distinct etl_date) from account"))
                .containsExactly(acknowledged + "|" + acknowledged);
    }

    @Test
    void aRestoredLedgerDoesNotUndoACorrectionThatItNeverSaw() throws Exception {
        String upsert = LOADED.replace("varchar(8)", "varchar(8), key: true")
                .replace("table: account", "table: account, mode: upsert");
        start(upsert);
        done(path(10), "a|1\n");
        Path backup = folder.resolve("backup");
        run("backup", backup.toString()).out(0);
        done(path(10), "a|2\n");

        gateway.close();
        home.loseLedger();
        run("restore", backup.toString()).out(0);
        start(upsert);
        done(path(11).replace("ALL", "ADD"), "b|1\n");
        assertThat(home.query("select id, balance from account order by 1")).containsExactly("a|2.00", "b|1.00");
    }

    @Test
    void aRestoreIntoANewHomeBringsTheSettingsAndPausesWhatMayHaveRunSince() throws Exception {
        Programs.require("sh");
        Files.writeString(home.home().folder().resolve("load.sh"), "echo ran >> runs\n");
        Files.writeString(home.home().folder().resolve("unrelated"), "");
        home.feed("loan", FETCHED.replace("ACCOUNT", "LOAN"))
                .job("totals", "after: [account]\nsteps: [{ run: [sh, load.sh] }]");
        start(Samples.COLUMNS + "targets: { EDW: { run: [sh, load.sh] } }");
        source.put(PATH, "a|1\n");
        source.put(PATH.replace("ACCOUNT", "LOAN"), "a|1\n");
        Path backup = folder.resolve("backup");
        run("backup", backup.toString()).out(0);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                .isEqualTo("rwx------");

        Path other = folder.resolve("other");
        assertThat(Invocation.of(other, "", "restore", folder.toString()).err(2))
                .contains("not a backup");
        assertThat(Invocation.of(other, "", "restore", backup.toString()).out(0))
                .contains("Paused account", "Paused totals")
                .doesNotContain("loan");
        assertThat(other.resolve("load.sh")).exists();
        assertThat(other.resolve("unrelated")).doesNotExist();
        assertThat(Invocation.of(other, "", "show", PATH).out(0)).contains("waiting");
    }

    @Test
    void aMovedLedgerHasAllItHadAndFinishesWhatWasPending() throws Exception {
        Programs.require("test");
        home.warehouse(Postgres.shared().newDatabase())
                .job("totals", "after: [account]\nsteps: [{ run: [test, -e, fixed], retries: 100 }]");
        start(LOADED);
        source.put(PATH, "a|1\n");
        source.put(PATH + ".ok", "");
        home.awaitJob("totals", 20, "retrying");
        source.drop(path(19), "a\0|x\n");
        home.expect(path(19), REJECTED);
        home.operator().pause("account");
        source.drop(path(18), "a|18\n");
        home.awaitStep(path(18), "pending");
        Invocation.of(home.home().folder(), "long enough\n", "user", "add", "night", "--role", "admin")
                .out(0);
        List<Receipt> receipts = List.of(home.receipt(PATH), home.receipt(path(19)), home.receipt(path(18)));
        assertThat(run("move-ledger").err(2)).contains("first set 'ledger");

        gateway.close();
        shareLedger();
        assertThatThrownBy(gateway::start).hasMessageContaining("move-ledger");
        assertThat(run("move-ledger").out(0)).contains("have moved");
        run("move-ledger").err(1);
        assertThat(List.of(home.receipt(PATH), home.receipt(path(19)), home.receipt(path(18))))
                .isEqualTo(receipts);
        assertThat(run("user", "list").out(0)).contains("night");

        Files.createFile(home.home().folder().resolve("fixed"));
        start(LOADED);
        home.awaitJob("totals", 20, "done");
        home.operator().resume("account");
        done(PATH, "a|2\n");
        home.expect(path(18), DONE);
        assertThat(home.query("select balance from account order by 1")).containsExactly("2.00", "18.00");
        run("verify").out(0);

        gateway.close();
        Path settings = home.home().settingsFile();
        Files.writeString(settings, Files.readString(settings).replaceFirst("ledger: .*\n", ""));
        assertThat(run("status").err(2)).contains("belongs to a ledger that is elsewhere");
    }

    @Test
    void aBackupInLedgerFormatOneIsRestoredAndStaysUnchanged() throws Exception {
        Path backup = folder.resolve("backup");
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("../gateway/src/test/homes/format-1.zip"));
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            for (Path entry : entries.toList()) {
                Files.copy(entry, Path.of(backup + entry.toString()));
            }
        }
        Map<Path, HashCode> before = digests(backup);
        Path restored = folder.resolve("restored");

        assertThat(Invocation.of(restored, "", "restore", backup.toString()).out(0))
                .contains("restored with the ledger");
        assertThat(Invocation.of(restored, "", "verify").out(0))
                .isEqualTo("9 files of 236 bytes matched the ledger.\n");
        assertThat(Invocation.of(restored, "", "status", "--date", "20190620").out(0))
                .containsPattern(PATH + " +done");
        assertThat(digests(backup)).isEqualTo(before);
    }

    private static Map<Path, HashCode> digests(Path root) throws IOException {
        Map<Path, HashCode> digests = new HashMap<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                digests.put(file, Hashing.sha256().hashBytes(Files.readAllBytes(file)));
            }
        }
        return digests;
    }

    private void shareLedger() {
        home.ledger(Postgres.shared().newDatabase(), home.home().data());
    }

    /** Writing a test's settings also makes a host key, which would count as data. */
    private String settingsWithoutData() throws IOException {
        home.write();
        PathUtils.deleteDirectory(home.home().data());
        return Files.readString(home.home().settingsFile());
    }

    private Path stored(String content) throws IOException {
        try (Stream<Path> files = Files.walk(home.home().data().resolve("store"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file).equals(content)) {
                    return file;
                }
            }
        }
        throw new AssertionError("nothing stored has " + content);
    }

    private static String dated(int number) {
        return PATH.replace("20190620", Parts.format(LocalDate.ofEpochDay(number)));
    }

    private void done(String path, String data) throws IOException {
        source.drop(path, data);
        home.expect(path, DONE);
    }

    private Invocation run(String... words) {
        return Invocation.of(home.home().folder(), "", words);
    }
}
