package io.batchgate.faults.check;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.ImmutableSortedMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Readers who keep looking at the tables, the target's view and the partner's folder, wherever files just came. */
public final class Watch implements AutoCloseable {
    private final Journal journal;
    private final Set<Finding> findings = ConcurrentHashMap.newKeySet();
    private final Multiset<String> looks = ConcurrentHashMultiset.create();
    private final List<CompletableFuture<Void>> readers;
    private volatile boolean closed;

    private interface Look {
        Optional<Finding> at(Content content) throws IOException, SQLException;
    }

    public Watch(Scene scene, Journal journal) {
        this.journal = journal;
        Glances summaries = new Glances(scene, journal);
        readers = List.of(
                reader(false, 150, file -> file.feed().database(), file -> summaries.atTable(file.feed())),
                reader(false, 150, file -> "target", summaries::atTarget),
                reader(true, 20, file -> "partner", summaries::atPartner));
    }

    public List<Finding> findings() {
        return List.copyOf(findings);
    }

    /** How often each place was read. */
    public Multiset<String> looks() {
        return ImmutableSortedMultiset.copyOf(looks);
    }

    @Override
    public void close() {
        closed = true;
        readers.forEach(CompletableFuture::join);
    }

    private CompletableFuture<Void> reader(
            boolean delivered, int pauseMillis, Function<Content, String> place, Look look) {
        SplittableRandom random = new SplittableRandom(0);
        return CompletableFuture.runAsync(
                () -> {
                    while (!closed) {
                        journal.recent(random, delivered).ifPresent(file -> read(place.apply(file), file, look));
                        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(pauseMillis));
                    }
                },
                task -> new Thread(task, "watch").start());
    }

    private void read(String place, Content file, Look look) {
        try {
            look.at(file).ifPresent(findings::add);
            looks.add(place);
        } catch (IOException | SQLException e) {
            // The place is down, locked or not made yet, so this reader has seen nothing.
        }
    }
}
