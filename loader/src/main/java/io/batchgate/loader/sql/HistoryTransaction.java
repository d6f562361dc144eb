package io.batchgate.loader.sql;

import io.batchgate.loader.spi.HistoryChange;
import io.batchgate.loader.spi.HistoryColumns;
import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A {@link HistoryChange} on any database. */
record HistoryTransaction(ChangeTransaction change, PeriodRows periods, Set<String> kept) implements HistoryChange {
    @Override
    public boolean hasRows() throws WarehouseException {
        return change.inspect(periods::any, false);
    }

    @Override
    public boolean beginsBefore(LocalDate day) throws WarehouseException {
        return change.inspect(() -> periods.anyBefore(day), false);
    }

    @Override
    public long countUnknown(LocalDate first, Set<LocalDate> knownDays) throws WarehouseException {
        return change.inspect(() -> periods.countUnknown(first, knownDays), 0L);
    }

    @Override
    public List<TableChange.FilledColumn> filledBeyond(Set<String> columns, LocalDate first) throws WarehouseException {
        Set<String> written = new HashSet<>(columns);
        written.add(periods.history().from());
        written.add(periods.history().to());
        return change.inspect(
                () -> new RowCensus(periods.definition()).filledBeyond(written, periods.beginningFrom(first)),
                List.of());
    }

    @Override
    public void rewind(LocalDate first) throws WarehouseException {
        change.inspect(
                () -> {
                    periods.rewind(first);
                    return true;
                },
                false);
    }

    @Override
    public HistoryChange keeping(Set<String> columns) {
        return new HistoryTransaction(change, periods, columns);
    }

    @Override
    public TableChange.Applied record(Load load, RowSource rows, Scope scope) throws WarehouseException, IOException {
        return write(load, rows, (staged, columns) -> {
            if (scope == Scope.INCREMENT) {
                periods.rewindKeys(staged, load.businessDate());
            } else if (scope == Scope.SUPPLEMENT) {
                periods.amendDay(staged, columns, load.businessDate());
            }
            periods.record(staged, columns, kept, load.businessDate(), scope == Scope.FULL);
            return staged.count();
        });
    }

    @Override
    public TableChange.Applied recordDifference(Load load, RowSource difference, long fileRows)
            throws WarehouseException, IOException {
        return write(load, difference, (staged, columns) -> {
            periods.record(staged, columns, kept, load.businessDate(), false);
            return fileRows;
        });
    }

    @Override
    public Optional<String> fingerprint() throws WarehouseException {
        return change.inspect(() -> new RowCensus(periods.definition()).fingerprint(periods.open()), Optional.empty());
    }

    private TableChange.Applied write(Load load, RowSource rows, ChangeTransaction.StagedWrite write)
            throws WarehouseException, IOException {
        HistoryColumns history = periods.history();
        return change.writeStaged(
                load,
                rows,
                columns -> columns.withPeriod(history)
                        .withKeys(Stream.concat(Stream.of(history.to()), columns.keys().stream())
                                .toList()),
                write);
    }
}
