package io.batchgate.loader;

import io.batchgate.validator.rows.RowSink;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;

/** Carries a database's failure out through a row source, which passes on only an {@code IOException}. */
final class SinkFailure extends IOException {
    private final SQLException failure;

    SinkFailure(SQLException failure) {
        this.failure = failure;
    }

    /** Reads the rows, and throws the sink's failure as itself. */
    static <T> long unwrapping(RowSource rows, RowSink<T> sink) throws SQLException, IOException {
        try {
            return rows.read(sink);
        } catch (SinkFailure e) {
            throw e.failure;
        }
    }
}
