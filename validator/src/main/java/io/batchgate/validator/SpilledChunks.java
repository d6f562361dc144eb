package io.batchgate.validator;

import io.batchgate.validator.keys.Spill;
import io.batchgate.validator.text.Buffer;
import java.io.IOException;
import java.util.function.Supplier;

/** Chunks that were put aside undecoded, and can be read once. */
final class SpilledChunks implements ChunkSource {
    private final Spill.Reader reader;
    private final Supplier<Chunk> chunks;
    private boolean oversized;

    SpilledChunks(Spill spill, Supplier<Chunk> chunks) {
        this.reader = spill.drain();
        this.chunks = chunks;
    }

    static void write(Buffer records, long firstLine, long endLine, Spill target) throws IOException {
        target.write(firstLine);
        target.write(endLine);
        target.write(records.length());
        target.write(records.array(), 0, records.length());
    }

    @Override
    public Chunk newChunk() {
        return chunks.get();
    }

    @Override
    public boolean next(Chunk chunk) throws IOException {
        releasePermit();
        if (!reader.hasNext()) {
            return false;
        }
        chunk.setLines(reader.read(), reader.read());
        int length = (int) reader.read();
        if (length > OVERSIZE) {
            LongRecordLimiter.LOADS.acquire();
            oversized = true;
        }
        chunk.source().setLength(0);
        reader.read(length, chunk.source());
        return true;
    }

    @Override
    public boolean isOversized() {
        return oversized;
    }

    @Override
    public void close() {
        releasePermit();
    }

    private void releasePermit() {
        if (oversized) {
            oversized = false;
            LongRecordLimiter.LOADS.release();
        }
    }
}
