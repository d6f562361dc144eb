package io.batchgate.validator.keys;

import io.batchgate.validator.text.Buffer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;

/** Words that are all written, and then all read once. No more than two blocks of them are in memory. */
final class Spill {
    private final ScratchFile scratch;
    private final Queue<Integer> stored = new ArrayDeque<>();
    private final Buffer tail = new Buffer();
    private Buffer head = new Buffer();
    private int position;
    private long unread;

    Spill(ScratchFile scratch) {
        this.scratch = scratch;
    }

    void write(long word) throws IOException {
        if (tail.length() == ScratchFile.BLOCK) {
            stored.add(scratch.put(tail.array()));
            tail.setLength(0);
        }
        tail.appendLong(word);
        unread++;
    }

    boolean hasNext() {
        return unread > 0;
    }

    long read() throws IOException {
        if (position == head.length()) {
            position = 0;
            if (stored.isEmpty()) {
                head = tail;
            } else {
                head.setLength(0);
                scratch.take(stored.remove(), head.reserve(ScratchFile.BLOCK));
                head.setLength(ScratchFile.BLOCK);
            }
        }
        unread--;
        position += Long.BYTES;
        return head.longAt(position - Long.BYTES);
    }
}
