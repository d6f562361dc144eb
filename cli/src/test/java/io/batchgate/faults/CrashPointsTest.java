package io.batchgate.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.batchgate.faults.check.Checker;
import io.batchgate.faults.check.Content;
import io.batchgate.faults.check.Glances;
import io.batchgate.faults.check.Journal;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each point has a file and a thread of its own, so one kill serves several points. */
class CrashPointsTest {
    private final Journal journal = new Journal();
    private final ExecutorService senders = Executors.newCachedThreadPool();
    private int serial;

    @TempDir
    Path folder;

    @AfterEach
    void stopSenders() {
        senders.shutdownNow();
    }

    @Test
    void aCrashAtEachPointLosesAndDoublesNothing() throws Exception {
        try (Rig rig = new Rig(folder, Shape.SINGLE, 0, true)) {
            crashAt(rig, CrashPoint.OF_UPLOADS);
            crashAt(rig, CrashPoint.OF_STEPS);
            crashAt(rig, CrashPoint.OF_VERDICTS);
            assertThat(Checker.check(rig.scene(), journal)).isEmpty();
            assertThat(rig.servers.ledger.list("select kind from step where state = 'HELD'", row -> row.getString(1)))
                    .containsExactly("RUN");
        }
    }

    private void crashAt(Rig rig, List<CrashPoint> points) throws Exception {
        List<Content> corrections = new ArrayList<>();
        for (CrashPoint point : points) {
            Content first = new Content(++serial, point.feed(), serial, 10, Content.Flaw.NONE);
            send(rig, first);
            // Only a path's first version loads while it is checked, so a large file gets a date of its own.
            int day = point.rows() == Content.LARGE ? ++serial : first.day();
            corrections.add(new Content(++serial, point.feed(), day, point.rows(), Content.Flaw.NONE));
        }
        rig.awaitRest();

        Node gateway = rig.gateways.get(0);
        Debugger debugger = new Debugger(gateway);
        List<Future<?>> sendings = new ArrayList<>();
        for (int index = 0; index < points.size(); index++) {
            CrashPoint point = points.get(index);
            Content correction = corrections.get(index);
            debugger.hold(point.point(), () -> sendings.add(senders.submit(() -> send(rig, correction))));
            await(point.name())
                    .pollDelay(Duration.ZERO)
                    .atMost(Duration.ofMinutes(1))
                    .ignoreExceptionsInstanceOf(SQLException.class)
                    .untilAsserted(
                            () -> assertThat(stateOf(rig, point, correction)).matches(point.leaves()));
        }
        if (points.equals(CrashPoint.OF_UPLOADS)) {
            assertThat(sendings).as("no close has been acknowledged").noneMatch(Future::isDone);
        }
        gateway.kill();
        for (CrashPoint point : points) {
            assertThat(new Glances(rig.scene(), journal).atTable(point.feed()))
                    .as(point.name())
                    .isEmpty();
        }

        gateway.start();
        for (Future<?> sending : sendings) {
            sending.get();
        }
        rig.awaitRest();
    }

    private Void send(Rig rig, Content content) throws IOException {
        try (Link link = rig.link(content.feed().source())) {
            new Sender(link, journal).send(Drop.plain(content));
        }
        return null;
    }

    private static String stateOf(Rig rig, CrashPoint point, Content correction) throws SQLException {
        List<String> versions = rig.servers.ledger.list(
                "select v.state from version v join file f on f.id = v.file_id where f.path = '" + correction.path()
                        + "' order by v.id",
                row -> row.getString(1));
        int earlier = point.rows() == Content.LARGE ? 0 : 1;
        String state = versions.size() <= earlier ? "none" : versions.get(earlier);
        String rows = "select count(*) from " + correction.feed().table() + " where serial = " + correction.serial();
        boolean loaded = rig.scene().warehouseOf(correction.feed()).count(rows) > 0;
        return state + (loaded ? ", loaded" : ", not loaded");
    }
}
