package io.batchgate.faults;

import java.util.List;

enum Shape {
    /** One gateway on a SQLite ledger. */
    SINGLE(1),
    /** Two gateways on a PostgreSQL ledger, which can have no DuckDB warehouse. */
    CLUSTER(2);

    final int gateways;

    Shape(int gateways) {
        this.gateways = gateways;
    }

    List<String> warehouses() {
        return this == SINGLE ? List.of("postgres", "mariadb", "duckdb") : List.of("postgres", "mariadb");
    }
}
