package io.batchgate.validator;

import io.batchgate.validator.keys.ScratchFile;
import io.batchgate.validator.keys.Spill;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Swar;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;

/**
 * A place in a file's unparsed records, each of which is either skipped or kept for parsing. The chunks at both ends of
 * the data are always kept whole, since a record's place there decides whether it is a header or a trailer.
 */
final class RecordCursor implements Closeable {
    private static final int SLOTS = 1 << 14;

    private final long firstDataLine;
    private final RecordEnds ends;
    private final ChunkSplitter splitter;
    private final Chunk chunk;
    private final Buffer records;
    private final Spill kept;
    private final Buffer pending = new Buffer();

    /** A sample of the records kept since the last skip: in each slot the least hash, and its record's number. */
    private final long[] hashes = new long[SLOTS];

    private final long[] numbers = new long[SLOTS];
    private long keptCount;
    private long keptBeforeSkip;
    private int pendingCount;
    private int position;

    /** The end of the record at hand, whose hash is known if that lies after the position. */
    private int end;

    private long hash;

    RecordCursor(GoodRows rows, ScratchFile scratch) throws IOException {
        Schema schema = rows.schema();
        this.firstDataLine = schema.firstLine();
        this.ends = new RecordEnds(schema.format(), schema.recordWidth());
        // One thread holds two cursors, and would deadlock if each waited for a shared permit.
        this.splitter = schema.newSplitter(rows.content(), rows.limits().recordSize(), new LongRecordLimiter());
        this.chunk = splitter.newChunk();
        this.records = chunk.source();
        this.kept = new Spill(scratch);
    }

    boolean hasRecord() throws IOException, UnreadableException {
        while (position == records.length()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("Interrupted while comparing two files");
            }
            if (!splitter.next(chunk)) {
                return false;
            }
            position = 0;
            end = 0;
            if (chunk.firstLine() <= firstDataLine || chunk.isLast()) {
                keepRestOfChunk();
            }
        }
        return true;
    }

    /** Skips whole records that both cursors have next, and returns whether there were any. */
    boolean skipSame(RecordCursor other) {
        int most = Math.min(records.length() - position, other.records.length() - other.position);
        int same = Arrays.mismatch(
                records.array(),
                position,
                position + most,
                other.records.array(),
                other.position,
                other.position + most);
        same = same < 0 ? most : same;
        // Where a chunk ends, so does a record.
        int length = position + same == records.length() || other.position + same == other.records.length()
                ? same
                : ends.lastEnd(records.array(), position, position + same) - position;
        if (length > 0) {
            skip(length);
            other.skip(length);
        }
        return length > 0;
    }

    /** How many records ago this cursor seems to have kept the one that the other has at hand, or 0. */
    long leadOver(RecordCursor other) {
        long sought = other.hash();
        int slot = (int) sought & (SLOTS - 1);
        return hashes[slot] == sought && numbers[slot] > keptBeforeSkip ? keptCount + 1 - numbers[slot] : 0;
    }

    void keep() throws IOException {
        int slot = (int) hash() & (SLOTS - 1);
        keptCount++;
        if (numbers[slot] <= keptBeforeSkip || hash <= hashes[slot]) {
            hashes[slot] = hash;
            numbers[slot] = keptCount;
        }
        pending.append(records.array(), position, end);
        position = end;
        if (++pendingCount == ChunkSource.LINES_PER_CHUNK || pending.length() >= ChunkSource.MAX_SIZE) {
            spillPending();
        }
    }

    /** Keeps all the records that are left, and returns those kept. They can be read after this cursor is closed. */
    SpilledChunks finish() throws IOException, UnreadableException {
        while (hasRecord()) {
            keepRestOfChunk();
        }
        return new SpilledChunks(kept, splitter::newChunk);
    }

    @Override
    public void close() throws IOException {
        splitter.close();
    }

    private long hash() {
        if (end <= position) {
            end = ends.firstEnd(records.array(), position, records.length());
            hash = Swar.hash(records.array(), position, end, 0);
        }
        return hash;
    }

    private void skip(int length) {
        position += length;
        keptBeforeSkip = keptCount;
    }

    private void keepRestOfChunk() throws IOException {
        spillPending();
        System.arraycopy(records.array(), position, records.array(), 0, records.length() - position);
        records.setLength(records.length() - position);
        SpilledChunks.write(records, chunk.firstLine(), chunk.endLine(), kept);
        position = records.length();
    }

    private void spillPending() throws IOException {
        if (pendingCount > 0) {
            // Any line below the first of the data is read alike.
            SpilledChunks.write(pending, firstDataLine + 1, firstDataLine + 1 + pendingCount, kept);
            pending.setLength(0);
            pendingCount = 0;
        }
    }
}
