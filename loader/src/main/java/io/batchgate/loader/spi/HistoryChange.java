package io.batchgate.loader.spi;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The periods of the rows that have some constants, within a {@link TableChange}. */
public interface HistoryChange {
    /** What a load's rows say of its day. */
    enum Scope {
        /** All keys that stand. */
        FULL,
        /** Changes, which may follow others of the same day. */
        INCREMENT,
        /** Changes that lack columns which an earlier file of the same day has set, and so cannot take its place. */
        SUPPLEMENT
    }

    /** Whether there are any rows. */
    boolean hasRows() throws WarehouseException;

    /** Whether any period begins before a day. */
    boolean beginsBefore(LocalDate day) throws WarehouseException;

    /** Counts the periods that begin or end on or after a day, other than by a load of one of the known days. */
    long countUnknown(LocalDate first, Set<LocalDate> knownDays) throws WarehouseException;

    /** Like {@link TableChange#filledBeyond}, for the periods that begin on or after a day. */
    List<TableChange.FilledColumn> filledBeyond(Set<String> columns, LocalDate first) throws WarehouseException;

    /** Undoes all that happened on or after a day. */
    void rewind(LocalDate first) throws WarehouseException;

    /** The same periods, where a new one takes these columns, which its rows lack, from the one that it ends. */
    HistoryChange keeping(Set<String> columns);

    /** Ends and begins periods on the load's day, creating a missing table. No later day may be in the table. */
    TableChange.Applied record(Load load, RowSource rows, Scope scope) throws WarehouseException, IOException;

    /** The same for a full file of {@code fileRows} rows, given only how it differs from the open periods. */
    TableChange.Applied recordDifference(Load load, RowSource difference, long fileRows)
            throws WarehouseException, IOException;

    /** Like {@link TableChange#fingerprint}, for the open periods. */
    Optional<String> fingerprint() throws WarehouseException;
}
