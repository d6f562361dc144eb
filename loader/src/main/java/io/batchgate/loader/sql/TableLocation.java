package io.batchgate.loader.sql;

import io.batchgate.loader.spi.TableName;
import java.util.Locale;

/**
 * A table's location in a database, so that {@code t} and {@code public.t} are known as one.
 *
 * @param sqlSchema the schema as a statement spells it
 * @param storedName differs from the name in its letter case, or while a new table is kept from its readers
 */
public record TableLocation(
        String schema, String name, String sqlSchema, boolean schemaExists, boolean exists, String storedName) {
    public TableLocation(String schema, String name, String sqlSchema, boolean schemaExists, boolean exists) {
        this(schema, name, sqlSchema, schemaExists, exists, name);
    }

    public String sqlName() {
        return sqlSchema + "." + Sql.identifier(storedName);
    }

    public boolean isHidden() {
        return !storedName.toLowerCase(Locale.ROOT).equals(name);
    }

    /** As a feed that names the schema has it. */
    String spelledInFull() {
        return qualifiedName().toString().toLowerCase(Locale.ROOT);
    }

    TableName qualifiedName() {
        return new TableName(schema, name);
    }
}
