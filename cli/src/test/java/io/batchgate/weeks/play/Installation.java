package io.batchgate.weeks.play;

import com.google.common.base.Stopwatch;
import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.config.SshKeys;
import io.batchgate.gateway.ledger.model.JobState;
import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.service.backup.Maintenance;
import io.batchgate.gateway.service.commands.Interventions;
import io.batchgate.gateway.service.runtime.Gateway;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.ShiftedClock;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.Story;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** One week's gateway, in this process, with a sender that is logged in to it. */
final class Installation implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("weeks.patience", 40));
    private static final Duration POLLING = Duration.ofMillis(15);

    private final Home home;
    private final Path key;
    private final Path backup;
    private final ShiftedClock clock = new ShiftedClock();
    private Gateway gateway;
    private LedgerView ledger;
    private Client sender;

    private interface Pending {
        List<Row> get() throws SQLException;
    }

    Installation(Home home, Path key, Path backup) {
        this.home = home;
        this.key = key;
        this.backup = backup;
    }

    /** Stops first if need be, without waiting for loads. */
    void start() throws IOException, SQLException {
        close();
        SettingsReader reader = new SettingsReader(home, Map.of());
        // Making an RSA host key takes longer than a week, and the gateway takes whatever key it finds.
        SshKeys.loginKey(Files.createDirectories(reader.ledger().hostKeys()).resolve("rsa"));
        gateway = Gateway.start(reader, clock);
        ledger = new LedgerView(home);
        sender = Client.withKey(gateway.sftpPort(), "CBS", key);
    }

    void send(FileId file, String content) throws IOException {
        sender.put(file.path(), content);
    }

    /** The lines of each day's file, as the changes-only target fetches them. */
    Map<Integer, List<String>> fetchChanges(String feed) throws IOException {
        Map<Integer, List<String>> files = new HashMap<>();
        try (Client target = Client.withKey(gateway.sftpPort(), "RISK", key)) {
            for (int day = Story.FIRST_DAY; day <= Story.LAST_DAY; day++) {
                FileId file = new FileId(feed, day, true, 0);
                target.get(file.derivedPath())
                        .ifPresent(text -> files.put(file.day(), text.lines().toList()));
            }
        }
        return files;
    }

    boolean isDone(String job, int day) {
        return gateway.consoleService()
                        .job(job, FileId.date(day), Role.OPERATOR)
                        .orElseThrow()
                        .report()
                        .state()
                == JobState.DONE;
    }

    Interventions operator() {
        return gateway.consoleService().interventions(TestHome.TESTER);
    }

    LedgerView ledger() {
        return ledger;
    }

    void reload() throws IOException, InterruptedException {
        // After a jump of the clock, the gateway counts as gone until its next heartbeat.
        while (gateway.consoleService().health().gateways().isEmpty()) {
            Thread.sleep(POLLING.toMillis());
        }
        gateway.consoleService().reload(TestHome.TESTER);
    }

    void backUp() throws IOException {
        maintenance().backUp(backup);
    }

    void restore() throws IOException, SQLException {
        close();
        PathUtils.deleteDirectory(home.data());
        maintenance().restore(backup);
        start();
    }

    /** This and the next return what is still going on when patience runs out. */
    List<Row> awaitChecks() throws SQLException, InterruptedException {
        return await(ledger::checks);
    }

    List<Row> awaitQuiet() throws SQLException, InterruptedException {
        return await(ledger::work);
    }

    @Override
    public void close() throws IOException, SQLException {
        try (Gateway stopped = gateway;
                LedgerView closed = ledger;
                Client gone = sender) {
            gateway = null;
            ledger = null;
            sender = null;
        }
    }

    private List<Row> await(Pending pending) throws SQLException, InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        List<Row> work = pending.get();
        int least = work.size();
        while (!work.isEmpty() && waited.elapsed().compareTo(PATIENCE) < 0) {
            if (work.stream().anyMatch(row -> row.get("state").equals("RETRYING"))) {
                // Time runs faster through a back-off, but not so fast that heartbeats seem to stop.
                clock.advance(POLLING.multipliedBy(4));
            }
            Thread.sleep(POLLING.toMillis());
            work = pending.get();
            // A busy machine is slow, so only standing still uses up the patience. Retrying is no progress.
            if (work.size() < least) {
                least = work.size();
                waited.reset().start();
            }
        }
        return work;
    }

    private Maintenance maintenance() {
        return new Maintenance(home, Map.of(), TestHome.TESTER, clock);
    }
}
