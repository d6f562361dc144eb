package io.batchgate.validator.keys;

import io.batchgate.validator.text.Buffer;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** The lines that repeat an earlier line's key, in order. They can be read once. */
public final class Duplicates {
    private static final long END = Long.MAX_VALUE;

    private final Spill pairs;
    private long line;
    private long firstLine;

    Duplicates(Spill pairs) throws IOException {
        this.pairs = pairs;
        advance();
    }

    public boolean isEmpty() {
        return line == END;
    }

    /** Moves those before a line to the buffer, each as two words: its line, and the line that it repeats. */
    public void moveBefore(long endLine, Buffer target) throws IOException {
        for (; line < endLine; advance()) {
            target.appendLong(line);
            target.appendLong(firstLine);
        }
    }

    static Spill merge(List<Spill> sources, Spill target) throws IOException {
        Queue<Duplicates> heads = new PriorityQueue<>(Comparator.comparingLong(each -> each.line));
        for (Spill source : sources) {
            heads.add(new Duplicates(source));
        }
        for (Duplicates next = heads.remove(); !next.isEmpty(); next = heads.remove()) {
            target.write(next.line);
            target.write(next.firstLine);
            next.advance();
            heads.add(next);
        }
        return target;
    }

    private void advance() throws IOException {
        if (pairs.hasNext()) {
            line = pairs.read();
            firstLine = pairs.read();
        } else {
            line = END;
        }
    }
}
