package io.batchgate.gateway.ledger;

import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.store.Blob;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** Turns the ledger's columns into values. {@link LedgerSql} does the reverse. */
final class Columns {
    private Columns() {}

    static @Nullable Long number(ResultSet row, String column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }

    static Instant instant(ResultSet row, String column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }

    static @Nullable Instant optionalInstant(ResultSet row, String column) throws SQLException {
        Long millis = number(row, column);
        return millis == null ? null : Instant.ofEpochMilli(millis);
    }

    static LocalDate date(ResultSet row) throws SQLException {
        return date(row.getString("business_date"));
    }

    static LocalDate date(String text) {
        return LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE);
    }

    static Step.Attempt attempt(ResultSet row) throws SQLException {
        Long exitCode = number(row, "exit_code");
        return new Step.Attempt(
                instant(row, "started_at"),
                instant(row, "ended_at"),
                exitCode == null ? null : exitCode.intValue(),
                MessageColumn.read(row, "output"));
    }

    static @Nullable Blob blob(ResultSet row, String column) throws SQLException {
        String name = row.getString(column);
        return name == null ? null : new Blob(name);
    }

    static FilePath path(ResultSet row) throws SQLException {
        try {
            return FilePath.parse(row.getString("path"));
        } catch (NameException e) {
            throw new SQLException("the ledger holds a path outside the scheme", e);
        }
    }
}
