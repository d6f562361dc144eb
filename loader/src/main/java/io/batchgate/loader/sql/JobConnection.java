package io.batchgate.loader.sql;

import io.batchgate.loader.spi.QuerySink;
import io.batchgate.loader.spi.WarehouseException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The connection of one script, extract or query. No load ever reuses it. */
public interface JobConnection extends AutoCloseable {
    Connection connection();

    /** Begins a script's transaction. */
    void begin() throws SQLException;

    void commit() throws SQLException;

    default void rollback() throws SQLException {
        connection().rollback();
    }

    /** Throws if the last statement went on, with only a warning, where other databases fail. */
    default void requireNoWarning() throws SQLException {}

    /** The names of the columns that a query gives. */
    default List<String> columnNames(String query) throws SQLException, WarehouseException, IOException {
        List<String> found = new ArrayList<>();
        stream(query + " limit 0", new QuerySink() {
            @Override
            public void columns(List<String> names) {
                found.addAll(names);
            }

            @Override
            public void row(List<@Nullable Object> values) {}
        });
        return found;
    }

    /** Whether the values of a type, as {@link QuerySink#types} spells it, can be had again from their text. */
    default boolean isExact(String type) {
        return true;
    }

    /** The columns of a query, in lower case, that hold instants in UTC but whose values do not say so. */
    default Set<String> utcColumns(String query) throws SQLException {
        return Set.of();
    }

    /** Runs a user's query so that it can change nothing. */
    void query(String sql, QuerySink sink) throws SQLException, WarehouseException, IOException;

    /** Runs an extract's query, which can change nothing, on one snapshot and in constant memory. */
    default void stream(String query, QuerySink sink) throws SQLException, WarehouseException, IOException {
        query(query, sink);
        requireNoWarning();
        rollback();
    }

    /** Runs a query as {@link #stream} does, for so many seconds at most. Rows past the limit may be left out. */
    void sample(String query, int limit, int seconds, QuerySink sink)
            throws SQLException, WarehouseException, IOException;

    /** Undoes whatever is not committed. */
    @Override
    default void close() {
        Sql.discard(connection());
    }
}
