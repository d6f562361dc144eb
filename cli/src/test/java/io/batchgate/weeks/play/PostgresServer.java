package io.batchgate.weeks.play;

import io.batchgate.loader.spi.Database;
import io.batchgate.loader.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** PostgreSQL. Databases are emptied and used again, since making one takes as long as a week. */
final class PostgresServer implements Server {
    private final Postgres server = Postgres.start();
    private final Queue<Database> free = new ConcurrentLinkedQueue<>();

    @Override
    public Site open(Path folder, String name, boolean outages) throws IOException, SQLException {
        Database database = Optional.ofNullable(free.poll()).orElseGet(server::newDatabase);
        JdbcSite site = new JdbcSite(database, Site.Dialect.STANDARD, outages, () -> free.add(database));
        site.execute("drop schema public cascade; create schema public");
        return site;
    }

    @Override
    public void close() {
        server.close();
    }
}
