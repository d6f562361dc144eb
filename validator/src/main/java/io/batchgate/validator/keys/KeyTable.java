package io.batchgate.validator.keys;

import io.batchgate.validator.text.Buffer;
import java.util.Arrays;

/** The line on which each key first came, for as many keys as fit in a few megabytes. Keys are {@link KeyEntries}. */
final class KeyTable {
    static final long ADDED = 0;
    static final long FULL = -1;
    private static final int MAX_BYTES = 3 << 20;
    private static final int MAX_KEYS = 1 << 16;

    private final Buffer entries = new Buffer();

    /** Half of the hash, above the entry's offset plus one; 0 where free. */
    private long[] slots = new long[64];

    private int size;

    /** Returns the line that first had this key; or else {@link #ADDED}, or {@link #FULL} now and from now on. */
    long add(Buffer source, int entry, int hash) {
        int end = KeyEntries.end(source, entry);
        int slot = hash & (slots.length - 1);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int known = (int) slots[slot] - 1;
            if ((int) (slots[slot] >>> 32) == hash && KeyEntries.sameKey(entries, known, source, entry)) {
                return KeyEntries.line(entries, known);
            }
        }
        if (size == MAX_KEYS || entries.length() >= MAX_BYTES) {
            return FULL;
        }
        slots[slot] = ((long) hash << 32) | (entries.length() + 1);
        entries.append(source.array(), entry, end);
        if (++size > slots.length / 2) {
            grow();
        }
        return ADDED;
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
                int slot = (int) (content >>> 32) & (slots.length - 1);
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = content;
            }
        }
    }
}
