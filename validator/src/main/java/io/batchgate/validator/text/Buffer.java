package io.batchgate.validator.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A reusable, growing run of bytes. Its array always has a word to spare, so that it can be read by words. */
public final class Buffer {
    private byte[] array = new byte[Long.BYTES];
    private int length;

    public static Buffer of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        Buffer buffer = new Buffer();
        buffer.append(bytes, 0, bytes.length);
        return buffer;
    }

    /** The bytes. Growing replaces the array. */
    public byte[] array() {
        return array;
    }

    public int length() {
        return length;
    }

    /** Truncates the buffer, or includes bytes that were written to reserved room. */
    public void setLength(int length) {
        this.length = length;
    }

    /** Makes room for this many more bytes, and returns the array. */
    public byte[] reserve(int more) {
        int needed = Math.addExact(length, more + Long.BYTES);
        if (needed > array.length) {
            array = Arrays.copyOf(array, Math.max(needed, array.length + array.length / 4));
        }
        return array;
    }

    public void append(byte[] bytes, int start, int end) {
        System.arraycopy(bytes, start, reserve(end - start), length, end - start);
        length += end - start;
    }

    public void appendByte(int value) {
        reserve(1)[length++] = (byte) value;
    }

    public void appendLong(long value) {
        Swar.set(reserve(Long.BYTES), length, value);
        length += Long.BYTES;
    }

    public long longAt(int offset) {
        return Swar.get(array, offset);
    }

    /** Part of the buffer as UTF-8, with U+FFFD for what is broken. */
    public String string(int start, int end) {
        return new String(array, start, end - start, UTF_8);
    }
}
