package io.batchgate.loader.spi;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowBatch;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One kind of database, found by {@code ServiceLoader} and chosen by the longest scheme that fits a URL. Every command looks factories up,
 * so only {@link #create} may load a driver, or {@link #check} one of the user's.
 */
public interface WarehouseFactory {
    enum Capability {
        /** The database is a file that one process opens at a time. */
        EMBEDDED,
        /** One gateway can end the sessions of another, by {@link Warehouse#evict}. */
        EVICTION,
        /** The login decides which schema a table without one is in. */
        SCHEMA_BY_LOGIN,
        /** Its tables are files under {@link DatabaseOptions#location}. */
        LAKE,
        /** Its tables need {@link Warehouse#upkeep} or {@link TableLoader#lookForRollback} between loads. */
        UPKEEP,
        /** {@link TableChange#merge} works. */
        MERGE,
        /** {@link TableChange#update} and {@link TableChange#delete} work. */
        AMENDMENTS,
        /** {@link TableChange#history} works. */
        HISTORY,
        /** It has a {@link ScriptRunner}. */
        SCRIPTS,
        /** It has a {@link QueryRunner}. */
        QUERIES;

        /** What every database with transactions and SQL can do, and these. */
        public static Set<Capability> ofSqlAnd(Capability... more) {
            Set<Capability> all = EnumSet.of(MERGE, AMENDMENTS, HISTORY, SCRIPTS, QUERIES);
            all.addAll(List.of(more));
            return all;
        }
    }

    /** The start of this factory's URLs, such as {@code jdbc:duckdb:}. */
    String scheme();

    /** How users write such a URL. */
    Message urlForm();

    Set<Capability> capabilities();

    /** For a factory whose databases differ. */
    default Set<Capability> capabilities(String url) {
        return capabilities();
    }

    /** Does the work of {@link Database#refusalOf}. */
    default Optional<Message> refusalOf(String url, ColumnType type) {
        return Optional.empty();
    }

    /** Does the work of {@link Database#resolveUrl}. A refusal must not show the URL, which may hold a password. */
    default String resolveUrl(String url, Path home) {
        return url;
    }

    /** Does the work of {@link Database#check}. */
    default void check(Database database) {}

    /** Does the work of {@link Database#checkTable}. */
    default void checkTable(TableName table, AuditColumns audit) {}

    /** Does the work of {@link Database#clearWorkFiles}. It loads a driver only if there are some. */
    default void clearWorkFiles(Database database) throws WarehouseException {}

    /** Does the work of {@link Warehouse#warmUp}. */
    default void warmUp(List<Column> columns, RowBatch rows) {}

    /** Does not connect. {@link Warehouse}'s static methods describe the parameters. */
    Warehouse create(Database database, Clock clock, Duration lockWait, @Nullable String owner);
}
