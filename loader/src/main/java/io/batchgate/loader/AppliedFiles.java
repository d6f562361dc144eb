package io.batchgate.loader;

import io.batchgate.validator.layout.ColumnType;
import java.sql.SQLException;
import java.util.List;

/** One table's part of {@code etl_table_files}, which says whose work stands in a table now. The log keeps history. */
final class AppliedFiles {
    static final String NAME = "etl_table_files";

    private final Session session;
    private final Table place;
    private final Table table;
    private final String entries;

    AppliedFiles(Session session, Table place, Table table) {
        this.session = session;
        this.place = place;
        this.table = table;
        this.entries = "from " + place.sqlName() + " where table_schema = ? and table_name = ?";
    }

    void create() throws SQLException {
        session.createOwn(place, """
                load_id bigint primary key,
                table_schema %1$s not null,
                table_name %1$s not null,
                path %1$s not null,
                sha256 %1$s not null,
                attempt_id %1$s not null,
                row_count bigint not null,
                missing_keys bigint not null""".formatted(session.typeName(ColumnType.TEXT)));
    }

    List<TableChange.Applied> list() throws SQLException {
        return Sql.list(
                session.connection(),
                "select path, sha256, attempt_id, row_count, missing_keys " + entries + " order by load_id",
                row -> new TableChange.Applied(
                        row.getString(1), row.getString(2), row.getString(3), row.getLong(4), row.getLong(5)),
                table.schema(),
                table.name());
    }

    /** The load that stands for a path, if one does. */
    List<Long> loadIds(String path) throws SQLException {
        return Sql.list(
                session.connection(),
                "select load_id " + entries + " and path = ?",
                row -> row.getLong(1),
                table.schema(),
                table.name(),
                path);
    }

    /** Whether a row has no load's id, or that of a load which is not in here. */
    boolean missesRows() throws SQLException {
        return !Sql.list(
                        session.connection(),
                        "select 1 from %s t where not exists (select 1 %s and load_id = t.etl_load_id) limit 1"
                                .formatted(table.sqlName(), entries),
                        row -> true,
                        table.schema(),
                        table.name())
                .isEmpty();
    }

    void put(long loadId, TableChange.Applied file) throws SQLException {
        remove(file.path());
        Sql.execute(
                session.connection(),
                "insert into " + place.sqlName() + " (load_id, table_schema, table_name, path, sha256, attempt_id,"
                        + " row_count, missing_keys) values (?, ?, ?, ?, ?, ?, ?, ?)",
                loadId,
                table.schema(),
                table.name(),
                file.path(),
                file.sha256(),
                file.attemptId(),
                file.rows(),
                file.missingKeys());
    }

    void remove(String path) throws SQLException {
        Sql.execute(session.connection(), "delete " + entries + " and path = ?", table.schema(), table.name(), path);
    }

    void clear() throws SQLException {
        Sql.execute(session.connection(), "delete " + entries, table.schema(), table.name());
    }
}
