package io.batchgate.loader;

/**
 * A table's place in a database, so that {@code t} and {@code public.t} are known as one.
 *
 * @param sqlSchema the schema as a statement spells it
 * @param storedName differs from the name while a new table is kept from its readers
 */
record Table(String schema, String name, String sqlSchema, boolean schemaExists, boolean exists, String storedName) {
    Table(String schema, String name, String sqlSchema, boolean schemaExists, boolean exists) {
        this(schema, name, sqlSchema, schemaExists, exists, name);
    }

    String sqlName() {
        return sqlSchema + "." + Sql.identifier(storedName);
    }

    TableName qualifiedName() {
        return new TableName(schema, name);
    }
}
