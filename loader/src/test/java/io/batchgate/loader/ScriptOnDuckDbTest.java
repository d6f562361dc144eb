package io.batchgate.loader;

class ScriptOnDuckDbTest extends ScriptConformance {
    @Override
    Database createDatabase() {
        return new Database("warehouse", Database.resolveUrl("jdbc:duckdb:warehouse.duckdb", folder), null, null);
    }

    @Override
    String defaultSchema() {
        return "main";
    }
}
