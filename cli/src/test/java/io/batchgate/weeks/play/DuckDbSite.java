package io.batchgate.weeks.play;

import io.batchgate.loader.spi.Database;
import io.batchgate.loader.spi.QuerySink;
import io.batchgate.loader.spi.Warehouse;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.weeks.story.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A DuckDB file. A process can open it only once, so the owner goes through the gateway's own hold on it. In an outage
 * a reader has the file open.
 */
final class DuckDbSite implements Site {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final String url;
    private final Path file;
    private final Warehouse warehouse;
    private CompletableFuture<Void> outageEnd = CompletableFuture.completedFuture(null);

    DuckDbSite(Path file) {
        this.file = file;
        url = "jdbc:duckdb:" + file + ";threads=1";
        warehouse = Warehouse.of(new Database("owner", url, null, null));
    }

    @Override
    public String settings() {
        return "{ url: '" + url + "' }";
    }

    @Override
    public void execute(String sql) throws WarehouseException {
        warehouse.scripts().execute(sql, LocalDate.EPOCH, PATIENCE);
    }

    @Override
    public List<Row> query(String sql) throws WarehouseException, IOException {
        List<Row> rows = new ArrayList<>();
        if (Files.exists(file)) {
            query(sql, rows::add);
        }
        return rows;
    }

    @Override
    public Dialect dialect() {
        return Dialect.STANDARD;
    }

    @Override
    public void setReachable(boolean reachable) throws Exception {
        outageEnd.complete(null);
        if (!reachable) {
            execute("select 1");
            CompletableFuture<Void> end = new CompletableFuture<>();
            CompletableFuture<Void> begun = new CompletableFuture<>();
            outageEnd = end;
            new Thread(() -> read(begun, end)).start();
            begun.get();
        }
    }

    @Override
    public void close() {
        outageEnd.complete(null);
        warehouse.close();
    }

    private void read(CompletableFuture<Void> begun, CompletableFuture<Void> end) {
        try {
            query("select 1 as one", row -> {
                begun.complete(null);
                end.join();
            });
        } catch (WarehouseException | IOException e) {
            begun.completeExceptionally(e);
        }
    }

    private void query(String sql, Consumer<Row> rows) throws WarehouseException, IOException {
        warehouse.queries().query(sql, PATIENCE, new QuerySink() {
            private List<String> names = List.of();

            @Override
            public void columns(List<String> columns) {
                names = columns;
            }

            @Override
            public void row(List<Object> values) {
                Row row = Row.EMPTY;
                for (int at = 0; at < names.size(); at++) {
                    row = row.with(names.get(at), Objects.toString(values.get(at), ""));
                }
                rows.accept(row);
            }
        });
    }
}
