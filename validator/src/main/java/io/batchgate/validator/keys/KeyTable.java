package io.batchgate.validator.keys;

import io.batchgate.validator.text.Buffer;
import java.util.Arrays;

/** A hash table of as many {@link KeyEntries} as fit in a few megabytes. */
final class KeyTable {
    static final int ABSENT = -1;
    static final int USUAL_BYTES = 3 << 20;

    /** Shorter entries count as this long, which bounds the slots. */
    private static final int BYTES_PER_KEY = 48;

    private final int maxBytes;
    private final Buffer entries = new Buffer();

    /** Half of the hash, above the entry's offset plus one; 0 where free. */
    private long[] slots = new long[64];

    private int size;

    KeyTable(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** The entries, in the order in which they were added. */
    Buffer entries() {
        return entries;
    }

    /** Returns where the same key is in {@link #entries()}, or {@link #ABSENT}. */
    int find(Buffer source, int entry, int hash) {
        for (int slot = hash & (slots.length - 1); slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int known = (int) slots[slot] - 1;
            if ((int) (slots[slot] >>> 32) == hash && KeyEntries.sameKey(entries, known, source, entry)) {
                return known;
            }
        }
        return ABSENT;
    }

    /** Adds an entry whose key is absent. Returns false if the table is full, as it then stays. */
    boolean add(Buffer source, int entry, int hash) {
        if (size * BYTES_PER_KEY >= maxBytes || entries.length() >= maxBytes) {
            return false;
        }
        put(((long) hash << 32) | (entries.length() + 1));
        entries.append(source.array(), entry, KeyEntries.end(source, entry));
        if (++size > slots.length / 2) {
            grow();
        }
        return true;
    }

    void clear() {
        entries.setLength(0);
        Arrays.fill(slots, 0);
        size = 0;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        for (long content : old) {
            if (content != 0) {
                put(content);
            }
        }
    }

    private void put(long content) {
        int slot = (int) (content >>> 32) & (slots.length - 1);
        while (slots[slot] != 0) {
            slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = content;
    }
}
