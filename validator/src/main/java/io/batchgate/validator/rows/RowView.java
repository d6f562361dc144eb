package io.batchgate.validator.rows;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;

/**
 * Rows that are made of others, batch by batch, as those are read.
 *
 * @param change runs on any thread, and may leave a batch empty
 */
public record RowView(RowSource source, List<Column> columns, UnaryOperator<RowBatch> change) implements RowSource {
    /** The rows that pass a test. */
    public static RowSource filter(RowSource source, RowPredicate keeps) {
        return new RowView(source, source.columns(), batch -> {
            int[] kept = IntStream.range(0, batch.size())
                    .filter(row -> keeps.test(batch, row))
                    .toArray();
            return kept.length == batch.size()
                    ? batch
                    : new BatchView(batch, kept.length, row -> kept[row], IntUnaryOperator.identity());
        });
    }

    /** The rows without the columns that have these names. */
    public static RowSource drop(RowSource source, Collection<String> names) {
        List<Column> all = source.columns();
        int[] kept = IntStream.range(0, all.size())
                .filter(column -> !names.contains(all.get(column).name()))
                .toArray();
        return new RowView(
                source,
                IntStream.of(kept).mapToObj(all::get).toList(),
                batch -> new BatchView(batch, batch.size(), IntUnaryOperator.identity(), column -> kept[column]));
    }

    /** The rows with other names for some columns. Such a column does not count as added, since the new name is the table's. */
    public static RowSource rename(RowSource source, Map<String, String> names) {
        List<Column> columns = source.columns().stream()
                .map(column -> {
                    String name = names.get(column.name());
                    return name == null ? column : column.renamed(name);
                })
                .toList();
        return new RowView(source, columns, UnaryOperator.identity());
    }

    /** The rows with a last, boolean column that has the result of a test. */
    public static RowSource flag(RowSource source, String name, RowPredicate test) {
        int flag = source.columns().size();
        Column added = Column.of(name, new ColumnType(ColumnType.Kind.BOOLEAN, 0, 0));
        return new RowView(
                source,
                Stream.concat(source.columns().stream(), Stream.of(added)).toList(),
                batch -> new BatchView(batch) {
                    @Override
                    public boolean isNull(int column, int row) {
                        return column != flag && super.isNull(column, row);
                    }

                    @Override
                    public long value(int column, int row) {
                        return column != flag ? super.value(column, row) : test.test(batch, row) ? 1 : 0;
                    }
                });
    }

    @Override
    public List<Column> addedColumns() {
        return source.addedColumns().stream().filter(columns::contains).toList();
    }

    @Override
    public <T> long read(RowSink<T> sink) throws IOException {
        AtomicLong count = new AtomicLong();
        source.read(new RowSink<IORunnable>() {
            @Override
            public IORunnable prepare(RowBatch batch) {
                RowBatch changed = change.apply(batch);
                if (changed.size() == 0) {
                    return IORunnable.noop();
                }
                count.addAndGet(changed.size());
                T prepared = sink.prepare(changed);
                return () -> sink.accept(prepared);
            }

            @Override
            public void accept(IORunnable delivery) throws IOException {
                delivery.run();
            }
        });
        return count.get();
    }
}
