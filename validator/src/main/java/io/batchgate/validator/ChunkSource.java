package io.batchgate.validator;

import java.io.Closeable;
import java.io.IOException;

/** A file's chunks, in order. */
interface ChunkSource extends Closeable {
    /** The most bytes that a chunk of ordinary records is meant to have. */
    int MAX_SIZE = 128 * 1024;

    int OVERSIZE = 2 * MAX_SIZE;
    int LINES_PER_CHUNK = 4096;

    Chunk newChunk();

    /** Fills the chunk with the next records, or returns false after the last. */
    boolean next(Chunk chunk) throws IOException, UnreadableException;

    /** Whether a long record has made the latest chunk much larger than others. If so, let go of it before the next. */
    boolean isOversized();
}
