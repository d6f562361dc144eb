package io.batchgate.validator.keys;

import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Swar;
import java.util.Arrays;

/**
 * How keys lie in a buffer. An entry is whole words: the line, the length of the key, and the key, padded with zeros.
 * No key may begin with another, so padding cannot make two equal.
 */
public final class KeyEntries {
    static final int HEAD = 2 * Long.BYTES;

    private KeyEntries() {}

    /** Starts an entry, whose key the caller then appends. Returns its offset. */
    public static int begin(Buffer entries, long line) {
        entries.appendLong(line);
        entries.appendLong(0);
        return entries.length() - HEAD;
    }

    public static void finish(Buffer entries, int entry) {
        int padded = (entries.length() + 7) & ~7;
        entries.appendLong(0);
        entries.setLength(padded);
        Swar.set(entries.array(), entry + Long.BYTES, padded - entry - HEAD);
    }

    static long line(Buffer entries, int entry) {
        return entries.longAt(entry);
    }

    static int end(Buffer entries, int entry) {
        return entry + HEAD + (int) entries.longAt(entry + Long.BYTES);
    }

    static boolean sameKey(Buffer one, int entry, Buffer other, int otherEntry) {
        return Arrays.equals(
                one.array(), entry + HEAD, end(one, entry), other.array(), otherEntry + HEAD, end(other, otherEntry));
    }

    static long hash(Buffer entries, int entry, long seed) {
        long hash = seed;
        for (int at = entry + HEAD, end = end(entries, entry); at < end; at += Long.BYTES) {
            hash ^= entries.longAt(at);
            hash = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
            hash = (hash ^ (hash >>> 29)) * 0xBF58476D1CE4E5B9L;
        }
        return hash ^ (hash >>> 32);
    }
}
