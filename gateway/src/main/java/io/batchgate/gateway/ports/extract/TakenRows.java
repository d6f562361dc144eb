package io.batchgate.gateway.ports.extract;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.ExtractedFile;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows that other files hold in an increment's range. Each is recognized once, since a table may have equal rows. */
final class TakenRows {
    private final RowIdentity identity;
    private final Map<List<String>, Digests> byIdentity = new LinkedHashMap<>();
    private final List<ExtractedFile> withoutDigests = new ArrayList<>();
    private final Set<Long> times = new HashSet<>();
    private final Set<Long> settledTimes;
    private final Multiset<Long> unknown = HashMultiset.create();
    private int size;

    private record Row(long time, long digest) {}

    private record Digests(List<Integer> positions, Multiset<Row> rows) {}

    /** {@code settledTimes} are those at which other files are known to hold every row. */
    TakenRows(LedgerTransaction tx, Feed feed, Increment increment, RowIdentity identity, Set<Long> settledTimes) {
        this.identity = identity;
        this.settledTimes = settledTimes;
        for (ExtractedFile other : increment.others()) {
            if (!identity.recognizes(other)) {
                withoutDigests.add(other);
                continue;
            }
            Digests digests = byIdentity.computeIfAbsent(
                    other.identity(), names -> new Digests(identity.positions(names), HashMultiset.create()));
            ByteBuffer stored = ByteBuffer.wrap(tx.extracted().digests(Subject.of(feed.key()), other));
            while (stored.hasRemaining()) {
                Row row = new Row(stored.getLong(), stored.getLong());
                if (row.time() >= increment.start() && row.time() < increment.until()) {
                    digests.rows().add(row);
                    times.add(row.time());
                    size++;
                }
            }
        }
    }

    int size() {
        return size;
    }

    /** A file without digests is taken to hold every row from its oldest to its newest. */
    boolean includes(long time, List<@Nullable Object> values) {
        if (settledTimes.contains(time) || withoutDigests.stream().anyMatch(file -> file.overlaps(time, time))) {
            return true;
        }
        if (!times.contains(time)) {
            return false;
        }
        for (Digests digests : byIdentity.values()) {
            if (digests.rows().remove(new Row(time, RowIdentity.digest(values, digests.positions())))) {
                return true;
            }
        }
        unknown.add(time);
        return false;
    }

    /**
     * After all rows were asked about: the times at which as many rows have gone as have appeared. With no key, that is how
     * an edit of rows looks, and they are not new. Throws if the two numbers differ, since any of the rows may be new.
     */
    Set<Long> editedTimes() throws WarehouseException {
        Set<Long> edited = new HashSet<>();
        if (identity.keyed() || identity.resendsChanges()) {
            return edited;
        }
        Multiset<Long> gone = HashMultiset.create();
        byIdentity.values().forEach(digests -> digests.rows().forEach(row -> gone.add(row.time())));
        for (long time : unknown.elementSet()) {
            if (gone.count(time) == unknown.count(time)) {
                edited.add(time);
            } else if (gone.contains(time)) {
                throw new WarehouseException(Message.of("ports.extract-needs-key"));
            }
        }
        return edited;
    }
}
