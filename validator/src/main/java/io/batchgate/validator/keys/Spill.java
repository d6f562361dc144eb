package io.batchgate.validator.keys;

import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Swar;
import java.io.IOException;

/**
 * Bytes that are all written, and then read in order. The last block stays in memory. Each of the others is on disk,
 * and ends with the number of the next.
 */
public final class Spill {
    private static final int DATA = ScratchFile.BLOCK - Long.BYTES;
    private static final int NO_BLOCK = -1;

    private final ScratchFile scratch;
    private final Buffer tail = new Buffer();
    private final Buffer word = new Buffer();
    private int firstBlock = NO_BLOCK;
    private int nextBlock;
    private long size;

    public Spill(ScratchFile scratch) {
        this.scratch = scratch;
    }

    public void write(long value) throws IOException {
        word.setLength(0);
        word.appendLong(value);
        write(word.array(), 0, Long.BYTES);
    }

    public void write(byte[] bytes, int start, int end) throws IOException {
        size += end - start;
        int at = start;
        while (end - at > DATA - tail.length()) {
            int count = DATA - tail.length();
            tail.append(bytes, at, at + count);
            at += count;
            storeTail();
        }
        tail.append(bytes, at, end);
    }

    long size() {
        return size;
    }

    /** Reads the bytes, and keeps them for other readers. */
    public Reader open() {
        return new Reader(false);
    }

    /** Reads the bytes for the last time, and frees their space as it goes. */
    public Reader drain() {
        return new Reader(true);
    }

    private void storeTail() throws IOException {
        if (firstBlock == NO_BLOCK) {
            firstBlock = scratch.allocate();
            nextBlock = firstBlock;
        }
        int number = nextBlock;
        nextBlock = scratch.allocate();
        Swar.set(tail.array(), DATA, nextBlock);
        scratch.write(number, tail.array());
        tail.setLength(0);
    }

    /** A place in the bytes. */
    public final class Reader {
        private final boolean frees;
        private final Buffer word = new Buffer();
        private byte[] block = {};
        private int number = firstBlock;
        private int position = DATA;
        private long unread = size;

        private Reader(boolean frees) {
            this.frees = frees;
        }

        public boolean hasNext() {
            return unread > 0;
        }

        public long read() throws IOException {
            word.setLength(0);
            read(Long.BYTES, word);
            return word.longAt(0);
        }

        /** Appends the next bytes to a buffer. */
        public void read(int length, Buffer target) throws IOException {
            target.reserve(length);
            for (int left = length; left > 0; ) {
                int count = advance(left);
                target.append(block, position - count, position);
                left -= count;
            }
        }

        void copy(int length, Spill target) throws IOException {
            for (int left = length; left > 0; ) {
                int count = advance(left);
                target.write(block, position - count, position);
                left -= count;
            }
        }

        /** Moves over as many of the wanted bytes as one block has, and returns their number. */
        private int advance(int wanted) throws IOException {
            if (position == DATA) {
                loadBlock();
            }
            int count = Math.min(wanted, DATA - position);
            position += count;
            unread -= count;
            return count;
        }

        private void loadBlock() throws IOException {
            int loaded = number;
            if (unread == tail.length()) {
                block = tail.array();
            } else {
                block = block.length == 0 ? new byte[ScratchFile.BLOCK] : block;
                scratch.read(loaded, block);
                number = (int) Swar.get(block, DATA);
            }
            if (frees && loaded != NO_BLOCK) {
                scratch.free(loaded);
            }
            position = 0;
        }
    }
}
