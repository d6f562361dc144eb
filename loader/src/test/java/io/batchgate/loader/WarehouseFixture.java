package io.batchgate.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** An empty database for each test, and short ways to load and read it. */
abstract class WarehouseFixture {
    static final String ACCOUNT = "id:varchar(8) balance:decimal(18,2)";
    static final Instant NOW = Instant.parse("2019-06-21T02:10:07Z");

    @TempDir
    Path folder;

    Database database;
    Warehouse warehouse;
    final ExecutorService threads = Executors.newCachedThreadPool();

    abstract Database createDatabase() throws SQLException;

    abstract String defaultSchema();

    @BeforeEach
    void openWarehouse() throws SQLException {
        database = createDatabase();
        warehouse = Warehouse.of(database, Clock.fixed(NOW, ZoneOffset.UTC), Duration.ofMinutes(1));
    }

    @AfterEach
    void closeWarehouse() {
        threads.shutdownNow();
        warehouse.close();
    }

    Warehouse impatientWarehouse() {
        return Warehouse.of(database, Clock.systemUTC(), Duration.ofMillis(50));
    }

    static Load load(String table, String path, int version) {
        return new Load(
                path + "#" + version,
                "account",
                path,
                version,
                "sha" + version,
                LocalDate.of(2019, 6, 20),
                TableName.parse(table),
                Map.of());
    }

    static TextRows accounts(String... rows) {
        return TextRows.of(ACCOUNT, rows);
    }

    long append(String table, String path, int version, RowSource rows) throws WarehouseException, IOException {
        return warehouse.append(load(table, path, version), rows, () -> true).orElseThrow();
    }

    /** Runs statements as a person would, with a connection of their own. */
    void execute(String sql) throws SQLException {
        execute(database, sql);
    }

    static void execute(Database database, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(database.url(), database.user(), database.password());
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The column names, then each row. */
    List<List<?>> query(String sql) throws WarehouseException, IOException {
        return query(sql, Duration.ofMinutes(1));
    }

    List<List<?>> query(String sql, Duration patience) throws WarehouseException, IOException {
        List<List<?>> result = new ArrayList<>();
        warehouse.query(sql, patience, new QuerySink() {
            @Override
            public void columns(List<String> names) {
                result.add(names);
            }

            @Override
            public void row(List<Object> values) {
                result.add(values);
            }
        });
        return result;
    }

    /** Each row as {@code a|b}. */
    List<String> rows(String sql) throws WarehouseException, IOException {
        return query(sql).stream()
                .skip(1)
                .map(row -> row.stream()
                        .map(value ->
                                value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value))
                        .collect(Collectors.joining("|")))
                .toList();
    }

    List<String> balances() throws WarehouseException, IOException {
        return rows("select id, balance from t order by 1, 2");
    }

    /** The message of a failure that needs a person. */
    static String lasting(Executable work) {
        WarehouseException failure = assertThrows(WarehouseException.class, work);
        assertThat(failure.isTransient()).as(failure.getMessage()).isFalse();
        assertThat(failure).hasNoCause();
        return failure.getMessage();
    }

    /** The message of a failure that will pass. */
    static String passing(Executable work) {
        WarehouseException failure = assertThrows(WarehouseException.class, work);
        assertThat(failure.isTransient()).as(failure.getMessage()).isTrue();
        assertThat(failure).hasNoCause();
        return failure.getMessage();
    }

    /** Starts a load, and returns once it has sent its rows. It commits when it is closed. */
    AutoCloseable holdOpen(String table, String path, int version, TextRows rows) throws Exception {
        CompletableFuture<Void> sent = new CompletableFuture<>();
        CompletableFuture<Void> proceed = new CompletableFuture<>();
        Future<Long> load = threads.submit(() -> append(table, path, version, rows.then(() -> {
            sent.complete(null);
            proceed.join();
        })));
        sent.get(1, TimeUnit.MINUTES);
        return () -> {
            proceed.complete(null);
            load.get();
        };
    }
}
