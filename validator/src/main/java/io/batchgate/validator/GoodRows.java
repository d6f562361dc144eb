package io.batchgate.validator;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.batchgate.validator.keys.DuplicateFinder;
import io.batchgate.validator.keys.Duplicates;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.rows.EarlyRows;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowCounts;
import io.batchgate.validator.rows.RowSink;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** The good rows of a file that has been checked. */
record GoodRows(Content content, Schema schema, ReadLimits limits, RowCounts checked) implements RowSource {
    @Override
    public List<Column> columns() {
        return schema.columns();
    }

    @Override
    public List<Column> addedColumns() {
        return schema.added();
    }

    @Override
    public <T> long read(RowSink<T> sink) throws IOException {
        if (checked.bad() == 0 || !schema.hasKey()) {
            return read(sink, null);
        }
        try (DuplicateFinder finder = new DuplicateFinder(limits.scratch())) {
            CheckPass.collectingKeys(schema, Map.of(), EarlyRows.NONE, finder).run(content, limits.recordSize(), null);
            return read(sink, finder.finish());
        }
    }

    private <T> long read(RowSink<T> sink, @Nullable Duplicates duplicates) throws IOException {
        try (ChunkSplitter splitter = schema.newSplitter(content, limits.recordSize(), LongRecordLimiter.LOADS)) {
            RowCounts found = parse(splitter, sink, duplicates);
            requireUnchanged(found.good(), found.bad());
            return found.good();
        }
    }

    /** Hands on the good rows of some of this file's chunks, and counts the good and the bad. */
    <T> RowCounts parse(ChunkSource chunks, RowSink<T> sink, @Nullable Duplicates duplicates) throws IOException {
        AtomicLong good = new AtomicLong();
        AtomicLong bad = new AtomicLong();
        try {
            Pipeline.run(chunks, chunk -> new ChunkParser(schema, chunk, false, duplicates), parsed -> {
                good.addAndGet(parsed.batch().size());
                bad.addAndGet(parsed.bad());
                return prepare(sink, parsed.batch());
            });
        } catch (UnreadableException e) {
            throw changed(e);
        }
        return new RowCounts(good.get() + bad.get(), good.get(), bad.get(), 0);
    }

    void requireUnchanged(long good, long bad) throws IOException {
        if (good != checked.good() || bad != checked.bad()) {
            throw new MessageIOException(
                    Message.of("validator.file.rows-changed", checked.good(), checked.bad(), good, bad));
        }
    }

    static IOException changed(UnreadableException cause) {
        return new MessageIOException(Message.of("validator.file.no-longer-readable", cause), cause);
    }

    /** A sink never gets an empty batch. */
    private static <T> IORunnable prepare(RowSink<T> sink, RowBatch batch) {
        if (batch.size() == 0) {
            return () -> {};
        }
        T prepared = sink.prepare(batch);
        return () -> sink.accept(prepared);
    }
}
