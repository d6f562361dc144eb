package io.batchgate.loader;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What differs between kinds of database for one script or extract. No load ever reuses its connection. */
interface JobConnection extends AutoCloseable {
    Connection connection();

    Quoting quoting();

    /** Begins a script's transaction. */
    void begin() throws SQLException;

    void commit() throws SQLException;

    /** The names of the columns that a query gives. */
    default List<String> describe(String query) throws SQLException, IOException {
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

    /** Runs a query that can change nothing, on one snapshot and in constant memory. */
    void stream(String query, QuerySink sink) throws SQLException, IOException;

    /** The query in a form whose order lasts when another selects from it. */
    default String keepingOrder(String query) {
        return query;
    }

    /** Words a failure, with the database's own text only where that cannot hold a field's value. */
    WarehouseException explain(SQLException failure);

    /** Undoes whatever is not committed. */
    @Override
    void close();
}
