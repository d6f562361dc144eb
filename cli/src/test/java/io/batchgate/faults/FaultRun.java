package io.batchgate.faults;

import static org.awaitility.Awaitility.await;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.math.IntMath;
import io.batchgate.faults.check.Checker;
import io.batchgate.faults.check.Finding;
import io.batchgate.faults.check.Journal;
import io.batchgate.faults.check.Watch;
import java.io.IOException;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Senders at work while faults strike, and the check afterwards. The seed fixes the files and the order of the faults.
 * What each fault happens to hit is up to the machine's timing.
 */
final class FaultRun {
    /** How far senders may get ahead of the next fault. It keeps them busy when that strikes. */
    private static final int LEAD = 20;

    /** Uploads are quicker than loads. Unless those catch up, most would run after the last fault. */
    private static final int MOST_BACKLOG = 50;

    /** A collected file's correction waits for several rounds. With more files, most would come after the last fault. */
    private static final int MOST_COLLECTED = 150;

    private static final Duration CATCHING_UP = Duration.ofSeconds(3);
    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final Duration RETENTION_PATIENCE = Duration.ofMinutes(3);

    private final Rig rig;
    private final Consumer<String> progress;
    private final Journal journal = new Journal();
    private final Semaphore turns = new Semaphore(0, true);
    private final List<Link> links = new ArrayList<>();
    private final List<Future<?>> senders = new ArrayList<>();
    private final Multiset<Fault> struck = EnumMultiset.create(Fault.class);

    /** What happened, and what was found. {@code looks} counts the reads of each place during the run. */
    record Outcome(Journal journal, Multiset<Fault> faults, Multiset<String> looks, List<Finding> findings) {}

    FaultRun(Rig rig, Consumer<String> progress) {
        this.rig = rig;
        this.progress = progress;
    }

    /** No pause within a fault is longer than {@code longestPause}. */
    Outcome run(long seed, List<Fault> faults, Duration longestPause, int files)
            throws IOException, InterruptedException, SQLException {
        SplittableRandom random = new SplittableRandom(seed);
        ExecutorService threads = Executors.newCachedThreadPool();
        Watch watch = new Watch(rig.scene(), journal);
        try (watch) {
            int uploads = 0;
            for (String source : Feeds.SOURCES) {
                List<Drop> drops = Workload.of(source, rig.shape, shareOf(source, files), random.split());
                Link link = rig.link(source);
                links.add(link);
                Sender sender = new Sender(link, journal, rig.wayOf(source, link));
                senders.add(threads.submit(() -> send(sender, drops)));
                uploads += drops.size();
            }
            strikeAll(
                    new Saboteur(rig, links, random.split(), watch.tableReads, longestPause), faults, uploads, random);
            turns.release(uploads);
            awaitSenders(() -> senders.stream().allMatch(Future::isDone));
            progress.accept("all files are sent");
            rig.awaitRest();
        } finally {
            threads.shutdownNow();
        }
        awaitRetention();
        progress.accept("checking");
        List<Finding> findings = new ArrayList<>(watch.findings());
        findings.addAll(Checker.check(rig.scene(), journal));
        findings.addAll(rig.servers.orphans(rig.shape));
        return new Outcome(journal, struck, watch.looks(), findings);
    }

    private static int shareOf(String source, int files) {
        int collected = Math.min(MOST_COLLECTED, IntMath.divide(files, Feeds.SOURCES.size(), RoundingMode.UP));
        return source.equals(Feeds.COLLECTED)
                ? collected
                : IntMath.divide(files - collected, Feeds.SOURCES.size() - 1, RoundingMode.UP);
    }

    private Void send(Sender sender, List<Drop> drops) throws IOException, InterruptedException {
        try {
            for (Drop drop : drops) {
                turns.acquire();
                sender.send(drop);
            }
            sender.way().finish();
        } finally {
            sender.link().close();
        }
        return null;
    }

    /** What retention then fails to remove is left for the checker to name. */
    private void awaitRetention() throws IOException, SQLException, InterruptedException {
        rig.clock.pass(Feeds.KEEP);
        Instant deadline = Instant.now().plus(RETENTION_PATIENCE);
        do {
            Thread.sleep(1000);
        } while (!Checker.checkRetention(rig.scene(), journal).isEmpty()
                && Instant.now().isBefore(deadline));
    }

    private void strikeAll(Saboteur saboteur, List<Fault> faults, int uploads, SplittableRandom random)
            throws IOException, InterruptedException {
        double stride = (double) (uploads - LEAD) / faults.size();
        int allowed = 0;
        for (int index = 0; index < faults.size(); index++) {
            Fault fault = faults.get(index);
            if (fault.needsAllGatewaysUp() || rig.gateways.stream().noneMatch(Node::isReady)) {
                rig.gateways.forEach(Node::awaitReady);
            }
            rig.awaitBacklog(MOST_BACKLOG, CATCHING_UP);
            int due = Math.max(journal.uploads() + 1, (int) (stride * (index + random.nextDouble())));
            // The other gateways need files to take over with, and corrections to overtake an unresponsive one with.
            int reach = due + LEAD + (fault.isLong() ? (int) stride : 0);
            turns.release(Math.max(0, reach - allowed));
            allowed = Math.max(allowed, reach);
            awaitSenders(() -> journal.uploads() >= Math.min(due, uploads));
            progress.accept("%d/%d %s, after %d uploads".formatted(index + 1, faults.size(), fault, journal.uploads()));
            saboteur.strike(fault);
            struck.add(fault == Fault.POWER_CUT && !rig.disk.isOwn() ? Fault.KILL : fault);
        }
    }

    /** Throws what made a sender give up. */
    private void awaitSenders(BooleanSupplier condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE)
                .until(() -> {
                    boolean met = condition.getAsBoolean();
                    for (Future<?> sender : senders) {
                        if (sender.isDone()) {
                            sender.get();
                        }
                    }
                    return met;
                });
    }
}
