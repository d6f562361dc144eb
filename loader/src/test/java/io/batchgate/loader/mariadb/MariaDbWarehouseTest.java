package io.batchgate.loader.mariadb;

import io.batchgate.loader.spi.Database;
import io.batchgate.loader.spi.Warehouse;
import io.batchgate.loader.testing.MariaDb;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MariaDbWarehouseTest extends MariaDbConformance {
    private static MariaDb server;

    @BeforeAll
    static void startServer() {
        server = MariaDb.start();
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Override
    MariaDb server() {
        return server;
    }

    @Test
    void theChecksGrantsAreEnoughForALoad() throws Exception {
        try (MariaDb guarded = MariaDb.startWithAccounts()) {
            database = guarded.database();
            warehouse = Warehouse.of(database);
            execute("create user grantee");
            execute("grant show view on warehouse.* to grantee");

            assertGrantsSuffice(new Database("ods", database.url(), "grantee", null));
        }
    }
}
