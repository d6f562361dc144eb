package io.batchgate.loader;

/**
 * A table's place in a database, so that {@code t} and {@code public.t} are known as one.
 *
 * @param sqlSchema the schema as a statement spells it
 */
record Table(String schema, String name, String sqlSchema, boolean schemaExists, boolean exists) {
    String sqlName() {
        return sqlSchema + "." + Sql.identifier(name);
    }

    TableName qualifiedName() {
        return new TableName(schema, name);
    }
}
