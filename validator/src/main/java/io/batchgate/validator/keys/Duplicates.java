package io.batchgate.validator.keys;

import io.batchgate.validator.text.Buffer;
import java.io.IOException;

/** The lines that repeat an earlier line's key, in order. They can be read once. */
public final class Duplicates {
    private static final long END = Long.MAX_VALUE;

    private final Spill.Reader entries;
    private long line;
    private long firstLine;

    Duplicates(Spill entries) throws IOException {
        this.entries = entries.drain();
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

    /** Writes one as an entry, with the line that it repeats in place of a key. */
    static void write(long line, long firstLine, Spill target) throws IOException {
        target.write(line);
        target.write(Long.BYTES);
        target.write(firstLine);
    }

    private void advance() throws IOException {
        if (entries.hasNext()) {
            line = entries.read();
            entries.read();
            firstLine = entries.read();
        } else {
            line = END;
        }
    }
}
