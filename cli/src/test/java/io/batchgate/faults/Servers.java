package io.batchgate.faults;

import com.google.common.io.Closer;
import io.batchgate.faults.check.Jdbc;
import io.batchgate.loader.spi.Database;
import io.batchgate.loader.testing.MariaDb;
import io.batchgate.loader.testing.Postgres;
import io.batchgate.transfer.endpoint.EndpointSettings;
import io.batchgate.transfer.testing.FaultyProxy;
import io.batchgate.transfer.testing.OpenSsh;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The databases and the partner's server. Gateways reach each over a line that can be cut, and readers directly. */
final class Servers {
    final Postgres postgres;
    final MariaDb mariaDb;
    final OpenSsh partner;
    /** Only a cluster has it. */
    final Postgres ledgerServer;

    final List<FaultyProxy> lines = new ArrayList<>();
    final Map<String, Jdbc> warehouses = new HashMap<>();
    final Jdbc ledger;
    /** The lines of batchgate.yaml that lead here. */
    final String settings;

    private final Closer closer;

    Servers(Shape shape, Path disk, Closer closer) throws IOException {
        this.closer = closer;
        postgres = Postgres.start();
        closer.register(postgres::close);
        mariaDb = MariaDb.startDurable();
        closer.register(mariaDb::close);
        partner = closer.register(OpenSsh.start());
        EndpointSettings far = partner.settings(lineTo(partner.port()));
        StringBuilder yaml = new StringBuilder("""
                endpoints:
                  partner: { url: '%s', key: '%s', host-key: '%s' }
                databases:
                  postgres: %s
                  mariadb: %s
                """.formatted(
                far.url(), far.key(), far.hostKey(), overLine(postgres.database()), overLine(mariaDb.database())));
        warehouses.put("postgres", direct(postgres.database()));
        warehouses.put("mariadb", direct(mariaDb.database()));
        if (shape == Shape.SINGLE) {
            String duckDb = "jdbc:duckdb:" + disk.resolve("warehouse.duckdb");
            warehouses.put("duckdb", new Jdbc(duckDb, ""));
            yaml.append("  duckdb: { url: '" + duckDb + "' }\n");
            ledgerServer = null;
            ledger = new Jdbc("jdbc:sqlite:" + disk.resolve("data/ledger.db"), "");
        } else {
            ledgerServer = Postgres.start();
            closer.register(ledgerServer::close);
            Database database = ledgerServer.database();
            ledger = new Jdbc(database.url() + "?currentSchema=batchgate", database.user());
            yaml.append("ledger: " + overLine(database) + "\n");
        }
        settings = yaml.toString();
    }

    private static Jdbc direct(Database database) {
        return new Jdbc(database.url(), database.user());
    }

    private String overLine(Database database) throws IOException {
        int port = URI.create(database.url().substring("jdbc:".length())).getPort();
        return "{ url: '%s', user: %s }"
                .formatted(database.url().replace(":" + port, ":" + lineTo(port)), database.user());
    }

    private int lineTo(int port) throws IOException {
        FaultyProxy line = closer.register(new FaultyProxy(port));
        lines.add(line);
        return line.port();
    }
}
