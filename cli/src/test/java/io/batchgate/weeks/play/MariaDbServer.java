package io.batchgate.weeks.play;

import io.batchgate.loader.testing.MariaDb;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;

/** MariaDB, with no wait for the disk at a commit. */
final class MariaDbServer implements Server {
    private final MariaDb server = MariaDb.start();
    private final Queue<String> free = new ConcurrentLinkedQueue<>();
    private final JdbcSite admin;

    MariaDbServer() throws IOException, SQLException {
        admin = new JdbcSite(server.database(), Site.Dialect.MARIADB, false, () -> {});
        admin.execute(
                "set global innodb_flush_log_at_trx_commit = 0, innodb_file_per_table = 0, max_connections = 500");
    }

    @Override
    public Site open(Path folder, String name, boolean outages) throws IOException, SQLException {
        String database = Optional.ofNullable(free.poll())
                .orElse("w" + UUID.randomUUID().toString().replace("-", ""));
        admin.execute("create or replace database " + database);
        return new JdbcSite(server.database(database), Site.Dialect.MARIADB, outages, () -> free.add(database));
    }

    @Override
    public void close() {
        server.close();
    }
}
