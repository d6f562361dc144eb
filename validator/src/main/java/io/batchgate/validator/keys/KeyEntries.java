package io.batchgate.validator.keys;

import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Swar;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * How keys lie in a buffer. An entry is whole words: the line, the lengths of the value and of the key, the key, and
 * the value if there is one. Both are padded with zeros. No key or value may begin with another, so padding cannot make
 * two equal.
 */
public final class KeyEntries {
    private static final int HEAD = 2 * Long.BYTES;

    private KeyEntries() {}

    /** Starts an entry, whose key the caller then appends. Returns its offset. */
    public static int begin(Buffer entries, long line) {
        entries.appendLong(line);
        entries.appendLong(0);
        return entries.length() - HEAD;
    }

    /** Ends the key. The caller may then append a value. */
    public static void finish(Buffer entries, int entry) {
        pad(entries);
        Swar.set(entries.array(), entry + Long.BYTES, entries.length() - keyStart(entry));
    }

    public static void finishValue(Buffer entries, int entry) {
        pad(entries);
        int start = valueStart(entries, entry);
        Swar.set(
                entries.array(),
                entry + Long.BYTES,
                ((long) (entries.length() - start) << 32) | (start - keyStart(entry)));
    }

    public static int keyStart(int entry) {
        return entry + HEAD;
    }

    public static int valueStart(Buffer entries, int entry) {
        return keyStart(entry) + (int) entries.longAt(entry + Long.BYTES);
    }

    public static int end(Buffer entries, int entry) {
        return keyStart(entry) + length(entries.longAt(entry + Long.BYTES));
    }

    /** Appends the next entry to a buffer. */
    public static void read(Spill.Reader source, Buffer entries) throws IOException {
        source.read(HEAD, entries);
        source.read(length(entries.longAt(entries.length() - Long.BYTES)), entries);
    }

    static void write(Buffer entries, int entry, Spill target) throws IOException {
        target.write(entries.array(), entry, end(entries, entry));
    }

    static long line(Buffer entries, int entry) {
        return entries.longAt(entry);
    }

    static void setLine(Buffer entries, int entry, long line) {
        Swar.set(entries.array(), entry, line);
    }

    static boolean sameKey(Buffer one, int entry, Buffer other, int otherEntry) {
        return Arrays.equals(
                one.array(),
                keyStart(entry),
                valueStart(one, entry),
                other.array(),
                keyStart(otherEntry),
                valueStart(other, otherEntry));
    }

    static boolean sameValue(Buffer one, int entry, Buffer other, int otherEntry) {
        return Arrays.equals(
                one.array(),
                valueStart(one, entry),
                end(one, entry),
                other.array(),
                valueStart(other, otherEntry),
                end(other, otherEntry));
    }

    static long hash(Buffer entries, int entry, long seed) {
        return Swar.hash(entries.array(), keyStart(entry), valueStart(entries, entry), seed);
    }

    /** Merges entries that are in the order of their lines. It never holds a whole entry, since those can be large. */
    static Spill merge(List<Spill> sources, Spill target) throws IOException {
        Queue<Head> heads = new PriorityQueue<>(Comparator.comparingLong(Head::line));
        for (Spill source : sources) {
            addHead(source.drain(), heads);
        }
        while (!heads.isEmpty()) {
            Head next = heads.remove();
            long lengths = next.rest().read();
            target.write(next.line());
            target.write(lengths);
            next.rest().copy(length(lengths), target);
            addHead(next.rest(), heads);
        }
        return target;
    }

    private record Head(long line, Spill.Reader rest) {}

    private static void addHead(Spill.Reader source, Queue<Head> heads) throws IOException {
        if (source.hasNext()) {
            heads.add(new Head(source.read(), source));
        }
    }

    private static int length(long lengths) {
        return (int) lengths + (int) (lengths >>> 32);
    }

    private static void pad(Buffer entries) {
        int padded = (entries.length() + 7) & ~7;
        entries.appendLong(0);
        entries.setLength(padded);
    }
}
