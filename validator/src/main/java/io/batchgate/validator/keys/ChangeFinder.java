package io.batchgate.validator.keys;

import io.batchgate.validator.text.Buffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Finds exactly how two series of {@link KeyEntries} differ, in a few megabytes however long they are. It is a hybrid
 * hash join. The first old entries stay in a table. The entries that the table cannot decide are distributed by hash
 * into parts on disk, and each part is later joined in the same way.
 */
public final class ChangeFinder {
    public static final int USUAL_TABLE_BYTES = KeyTable.USUAL_BYTES;
    private static final int MAX_PARTS = 128;

    // An entry's line is its number, between these two flags. So the order of lines is the order of the result.
    private static final long OLD = 1L << 62;
    private static final long MATCHED = 1;

    private final ScratchFile scratch;
    private final int tableBytes;
    private final Round first;
    private long count;
    private long changes;

    public enum Change {
        INSERT,
        UPDATE,
        DELETE
    }

    /** The new entries that differ, and then the old ones whose keys are gone, each in the order in which they came. */
    public record Changes(Spill entries, long size) {}

    public ChangeFinder(ScratchFile scratch, int tableBytes) {
        this.scratch = scratch;
        this.tableBytes = tableBytes;
        this.first = new Round(new KeyTable(tableBytes), MAX_PARTS);
    }

    /** What an entry of the result stands for. */
    public static Change changeOf(Buffer entries, int entry) {
        long line = KeyEntries.line(entries, entry);
        if ((line & OLD) != 0) {
            return Change.DELETE;
        }
        return (line & MATCHED) == 0 ? Change.INSERT : Change.UPDATE;
    }

    /** All old entries must come before the first new one. */
    public void addOld(Buffer entries) throws IOException {
        addAll(entries, OLD);
    }

    public void addNew(Buffer entries) throws IOException {
        addAll(entries, 0);
    }

    /** Ends the search. The result can be read until the scratch file is closed. */
    public Changes finish() throws IOException {
        first.endInput();
        if (!first.parts.isEmpty()) {
            Parallel.run(() -> first.joinParts(first.table), () -> first.joinParts(new KeyTable(tableBytes)));
        }
        return new Changes(first.result(), changes);
    }

    private void addAll(Buffer entries, long side) throws IOException {
        for (int entry = 0; entry < entries.length(); entry = KeyEntries.end(entries, entry)) {
            KeyEntries.setLine(entries, entry, side | (count++ << 1));
            first.add(entries, entry);
        }
    }

    private synchronized void countChanges(long more) {
        changes += more;
    }

    /** One filling of the table, with what overflowed it. */
    private final class Round {
        // Keys that met in one part must scatter in the next round. The result does not depend on the seed.
        private final long seed = ThreadLocalRandom.current().nextLong();
        private final KeyTable table;
        private final int partCount;
        private final List<Spill> filling = new ArrayList<>();
        private final Queue<Spill> parts = new ConcurrentLinkedQueue<>();
        private final Queue<Spill> results = new ConcurrentLinkedQueue<>();
        private final Spill found = new Spill(scratch);
        private long foundCount;

        Round(KeyTable table, int partCount) {
            this.table = table;
            this.partCount = partCount;
            table.clear();
        }

        void add(Buffer entries, int entry) throws IOException {
            long line = KeyEntries.line(entries, entry);
            long hash = KeyEntries.hash(entries, entry, seed);
            int known = table.find(entries, entry, (int) hash);
            if (known != KeyTable.ABSENT) {
                match(entries, entry, known);
            } else if ((line & OLD) == 0 && filling.isEmpty()) {
                keep(entries, entry);
            } else if ((line & OLD) == 0 || !table.add(entries, entry, (int) hash)) {
                while (filling.size() < partCount) {
                    filling.add(new Spill(scratch));
                }
                KeyEntries.write(entries, entry, filling.get((int) (((hash >>> 32) * partCount) >>> 32)));
            }
        }

        private void match(Buffer entries, int entry, int known) throws IOException {
            long line = KeyEntries.line(entries, entry);
            long knownLine = KeyEntries.line(table.entries(), known);
            if ((line & OLD) != 0 || (knownLine & MATCHED) != 0) {
                throw new IllegalArgumentException("Rows with a repeated key cannot be compared");
            }
            KeyEntries.setLine(table.entries(), known, knownLine | MATCHED);
            if (!KeyEntries.sameValue(table.entries(), known, entries, entry)) {
                KeyEntries.setLine(entries, entry, line | MATCHED);
                keep(entries, entry);
            }
        }

        private void keep(Buffer entries, int entry) throws IOException {
            KeyEntries.write(entries, entry, found);
            foundCount++;
        }

        /** Takes the deletes from the table, which is then free for another round. */
        void endInput() throws IOException {
            Buffer entries = table.entries();
            for (int entry = 0; entry < entries.length(); entry = KeyEntries.end(entries, entry)) {
                if ((KeyEntries.line(entries, entry) & MATCHED) == 0) {
                    keep(entries, entry);
                }
            }
            countChanges(foundCount);
            results.add(found);
            parts.addAll(filling);
            filling.clear();
        }

        /** Several threads may do this at once, each with its own table. */
        void joinParts(KeyTable own) throws IOException {
            try {
                for (Spill part = parts.poll(); part != null; part = parts.poll()) {
                    Round round = new Round(own, (int) Math.min(MAX_PARTS, 2 + 2 * part.size() / tableBytes));
                    round.addAll(part.drain());
                    round.endInput();
                    round.joinParts(own);
                    results.add(round.result());
                }
            } finally {
                // After a failure, this stops the other thread.
                parts.clear();
            }
        }

        private void addAll(Spill.Reader part) throws IOException {
            Buffer entry = new Buffer();
            while (part.hasNext()) {
                entry.setLength(0);
                KeyEntries.read(part, entry);
                add(entry, 0);
            }
        }

        Spill result() throws IOException {
            return results.size() == 1 ? found : KeyEntries.merge(List.copyOf(results), new Spill(scratch));
        }
    }
}
