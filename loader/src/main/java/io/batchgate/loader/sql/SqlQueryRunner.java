package io.batchgate.loader.sql;

import static java.util.Objects.requireNonNull;

import io.batchgate.loader.spi.AuditColumns;
import io.batchgate.loader.spi.DescribedColumn;
import io.batchgate.loader.spi.QueryRunner;
import io.batchgate.loader.spi.QuerySink;
import io.batchgate.loader.spi.SelectedColumn;
import io.batchgate.loader.spi.Selection;
import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.validator.layout.Column;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The queries of any SQL database. */
record SqlQueryRunner(SqlWarehouse warehouse) implements QueryRunner {
    @FunctionalInterface
    private interface Reading {
        void read(JobConnection database, String from, List<String> present, Set<String> inUtc)
                throws SQLException, WarehouseException, IOException;
    }

    @Override
    public void extract(Selection selection, QuerySink sink) throws WarehouseException, IOException {
        Quoting quoting = warehouse.dialect.quoting();
        read(selection, (database, from, present, inUtc) -> {
            List<String> wanted = new ArrayList<>();
            for (String name : selection.columns()) {
                String column = column(name, present, quoting);
                wanted.add(inUtc.contains(Column.fold(name)) ? "concat(" + column + ", 'Z')" : column);
            }
            String query = "select " + String.join(", ", wanted);
            QuerySink rows = sink;
            if (selection.period() == null) {
                query += from;
            } else {
                PeriodFilter period = period(selection, present, inUtc);
                Optional<String> condition = period.condition(database, from);
                if (condition.isEmpty()) {
                    return;
                }
                query += ", " + period.column() + " as etl_since" + from + condition.get();
                rows = period.around(sink);
            }
            // The same rows then give the same file, which is not a correction. A query keeps its own order.
            if (selection.table() != null) {
                query += wanted.stream().map(quoting::asText).collect(Collectors.joining(", ", " order by ", ""));
            }
            database.stream(query, rows);
        });
    }

    @Override
    public List<SelectedColumn> columns(Selection selection) throws WarehouseException, IOException {
        List<SelectedColumn> columns = new ArrayList<>();
        read(selection, (database, from, present, inUtc) -> {
            List<String> declared = new ArrayList<>();
            database.stream("select *" + from + " limit 0", new QuerySink() {
                @Override
                public void columns(List<String> names) {}

                @Override
                public void types(List<String> types) {
                    declared.addAll(types);
                }

                @Override
                public void row(List<@Nullable Object> values) {}
            });
            for (int index = 0; index < Math.min(present.size(), declared.size()); index++) {
                String name = present.get(index);
                String type = inUtc.contains(Column.fold(name)) ? "timestamptz" : declared.get(index);
                SelectedColumn.Form form = type.matches("timestamptz(\\(\\d\\))?|timestamp with time zone")
                        ? SelectedColumn.Form.INSTANT
                        : database.isExact(type) ? SelectedColumn.Form.EXACT : SelectedColumn.Form.INEXACT;
                if (!AuditColumns.DEFAULT.names().contains(Column.fold(name))) {
                    columns.add(new SelectedColumn(name, type, form));
                }
            }
        });
        return columns;
    }

    @Override
    public void countByTime(Selection selection, ObjLongConsumer<LocalDateTime> counts)
            throws WarehouseException, IOException {
        read(selection, (database, from, present, inUtc) -> {
            PeriodFilter period = period(selection, present, inUtc);
            Optional<String> condition = period.condition(database, from);
            if (condition.isPresent()) {
                database.stream(
                        "select count(*), " + period.column() + from + condition.get() + " group by " + period.column(),
                        period.around(
                                eachRow(row -> counts.accept((LocalDateTime) requireNonNull(row.get(1)), count(row)))));
            }
        });
    }

    @Override
    public long countWithoutTime(Selection selection) throws WarehouseException, IOException {
        AtomicLong rows = new AtomicLong();
        read(
                selection,
                (database, from, present, inUtc) -> database.stream(
                        "select count(*)" + from + " where "
                                + period(selection, present, inUtc).column() + " is null",
                        eachRow(row -> rows.set(count(row)))));
        return rows.get();
    }

    @Override
    public void query(String sql, Duration lockWait, QuerySink sink) throws WarehouseException, IOException {
        try (JobConnection database = warehouse.connectForQuery(lockWait)) {
            database.query(sql, sink);
        } catch (SQLException e) {
            throw warehouse.dialect.errors().ofQuery(e);
        }
    }

    @Override
    public List<DescribedColumn> describe(TableName table, Duration lockWait) throws WarehouseException, IOException {
        SqlDialect dialect = warehouse.dialect;
        String schema = table.schema() == null ? "null" : Sql.literal(table.schema());
        List<DescribedColumn> columns = new ArrayList<>();
        query(dialect.describeTable(schema, Sql.literal(table.table())), lockWait, eachRow(values -> {
            String name = String.valueOf(values.get(0));
            String declared = String.valueOf(values.get(1));
            if (!AuditColumns.DEFAULT.names().contains(Column.fold(name))) {
                String standard = dialect.standardType(declared);
                columns.add(FeedTypes.describe(name, declared, standard, isTrue(values.get(2)), isTrue(values.get(3))));
            }
        }));
        return columns;
    }

    private void read(Selection selection, Reading reading) throws WarehouseException, IOException {
        try (JobConnection database = warehouse.connectForJob()) {
            String source = source(selection, warehouse.dialect.quoting());
            boolean isTable = selection.table() != null;
            String from =
                    " from " + (isTable ? source : "(" + warehouse.dialect.orderedSubquery(source) + ")") + " selected";
            List<String> present = database.columnNames("select *" + from);
            reading.read(database, from, present, database.utcColumns(isTable ? "select * from " + source : source));
        } catch (PeriodFilter.NotATimeException e) {
            throw new WarehouseException(Message.of("loader.since-column-not-a-time"));
        } catch (SQLException e) {
            throw warehouse.dialect.errors().ofJob(e);
        }
    }

    private PeriodFilter period(Selection selection, List<String> present, Set<String> inUtc)
            throws WarehouseException {
        Selection.Period period = requireNonNull(selection.period());
        return new PeriodFilter(
                period,
                column(period.column(), present, warehouse.dialect.quoting()),
                inUtc.contains(Column.fold(period.column())));
    }

    private static long count(List<@Nullable Object> row) {
        return ((Number) requireNonNull(row.get(0))).longValue();
    }

    private static QuerySink eachRow(Consumer<List<@Nullable Object>> action) {
        return new QuerySink() {
            @Override
            public void columns(List<String> names) {}

            @Override
            public void row(List<@Nullable Object> values) {
                action.accept(values);
            }
        };
    }

    /** A database with no boolean type gives 1. */
    private static boolean isTrue(@Nullable Object value) {
        return Objects.equals(value, true) || Objects.equals(value, 1L);
    }

    /** The table's name, or the query. */
    private String source(Selection selection, Quoting quoting) throws WarehouseException {
        TableName table = selection.table();
        if (table != null) {
            return (table.schema() == null ? "" : quoting.identifier(table.schema()) + ".")
                    + quoting.identifier(table.table());
        }
        List<ScriptStatement> statements =
                ScriptStatement.split(requireNonNull(selection.query()), quoting, selection.date());
        if (statements.size() != 1) {
            throw new WarehouseException(Message.of("loader.query-not-read-only"));
        }
        return statements.get(0).sql();
    }

    private static String column(String name, List<String> present, Quoting quoting) throws WarehouseException {
        List<String> found = present.stream().filter(name::equalsIgnoreCase).toList();
        if (found.size() != 1) {
            // The table may have been created from a file that lacked its header line.
            Message all = Message.sensitive(Message.list(present));
            throw new WarehouseException(Message.of(
                    found.isEmpty() ? "loader.extract-column-missing" : "loader.extract-column-repeated", name, all));
        }
        return "selected." + quoting.identifier(found.get(0));
    }
}
