package io.batchgate.validator;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.batchgate.validator.keys.DuplicateFinder;
import io.batchgate.validator.keys.Duplicates;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.rows.RowCounts;
import io.batchgate.validator.rows.RowSink;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The good rows of a file that has been checked. */
final class GoodRows implements RowSource {
    private final Content content;
    private final Schema schema;
    private final ReadLimits limits;
    private final RowCounts checked;

    GoodRows(Content content, Schema schema, ReadLimits limits, RowCounts checked) {
        this.content = content;
        this.schema = schema;
        this.limits = limits;
        this.checked = checked;
    }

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
            CheckPass.collectingKeys(schema, List.of(), finder).run(content, limits.recordSize());
            return read(sink, finder.finish());
        }
    }

    private <T> long read(RowSink<T> sink, @Nullable Duplicates duplicates) throws IOException {
        SinkStages<T> stages = new SinkStages<>(sink, duplicates);
        try (ChunkSplitter splitter =
                new ChunkSplitter(content, schema.format(), limits.recordSize(), LongRecordLimiter.LOADS)) {
            Pipeline.run(splitter, stages);
        } catch (UnreadableException e) {
            throw changed(e);
        }
        if (stages.good != checked.good() || stages.bad != checked.bad()) {
            throw new MessageIOException(
                    Message.of("validator.file.rows-changed", checked.good(), checked.bad(), stages.good, stages.bad));
        }
        return stages.good;
    }

    static IOException changed(UnreadableException cause) {
        return new MessageIOException(Message.of("validator.file.no-longer-readable", cause), cause);
    }

    /** Hands batches to a sink, but never an empty one. */
    private final class SinkStages<T> implements Pipeline.Stages<List<T>> {
        private final RowSink<T> sink;
        private final @Nullable Duplicates duplicates;
        private long good;
        private long bad;

        SinkStages(RowSink<T> sink, @Nullable Duplicates duplicates) {
            this.sink = sink;
            this.duplicates = duplicates;
        }

        @Override
        public ChunkParser newParser(Chunk chunk) {
            return new ChunkParser(schema, chunk, false);
        }

        @Override
        public void beforeParsing(ChunkParser parser) throws IOException {
            if (duplicates != null) {
                parser.expect(duplicates);
            }
        }

        @Override
        public List<T> prepare(ChunkParser parsed) {
            return parsed.batch().size() == 0 ? List.of() : Collections.singletonList(sink.prepare(parsed.batch()));
        }

        @Override
        public void accept(ChunkParser parsed, List<T> prepared) throws IOException {
            good += parsed.batch().size();
            bad += parsed.bad();
            for (T batch : prepared) {
                sink.accept(batch);
            }
        }
    }
}
