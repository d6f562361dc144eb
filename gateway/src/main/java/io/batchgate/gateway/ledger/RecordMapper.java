package io.batchgate.gateway.ledger;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.batchgate.gateway.store.Blob;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Wrappers;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** Reads a row into a record that has one component for each of the given columns, in their order. */
record RecordMapper<R extends Record>(Constructor<R> constructor, List<String> columns, List<ColumnReader> readers)
        implements RowMapper<R> {
    private static final Map<Class<?>, ColumnReader> READERS = Map.ofEntries(
            Map.entry(long.class, ResultSet::getLong),
            Map.entry(int.class, ResultSet::getInt),
            Map.entry(boolean.class, (row, column) -> row.getInt(column) == 1),
            Map.entry(Long.class, Columns::number),
            Map.entry(Integer.class, Columns::integer),
            Map.entry(String.class, ResultSet::getString),
            Map.entry(Instant.class, Columns::optionalInstant),
            Map.entry(LocalDate.class, (row, column) -> Columns.date(row.getString(column))),
            Map.entry(Message.class, Columns::message),
            Map.entry(Blob.class, Columns::blob),
            Map.entry(Wrappers.class, Columns::wrappers),
            Map.entry(FilePath.class, Columns::path));

    interface ColumnReader {
        @Nullable
        Object read(ResultSet row, String column) throws SQLException;
    }

    /** Takes the columns as a query lists them. */
    static <R extends Record> RowMapper<R> of(Class<R> type, String columns) {
        Class<?>[] types = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        List<ColumnReader> readers =
                Stream.of(types).map(RecordMapper::readerOf).toList();
        try {
            return new RecordMapper<>(
                    type.getConstructor(types), Splitter.on(", ").splitToList(columns), readers);
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(type + " is not public", e);
        }
    }

    @Override
    public R mapRow(ResultSet row, int number) throws SQLException {
        @Nullable Object[] values = new Object[columns.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = readers.get(index).read(row, columns.get(index));
        }
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("a row does not fit " + constructor.getName(), e);
        }
    }

    private static ColumnReader readerOf(Class<?> type) {
        if (!type.isEnum()) {
            return requireNonNull(READERS.get(type));
        }
        Map<String, ?> constants = Maps.uniqueIndex(List.of(type.getEnumConstants()), each -> ((Enum<?>) each).name());
        return (row, column) -> requireNonNull(constants.get(row.getString(column)));
    }
}
