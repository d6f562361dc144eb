package io.batchgate.gateway.ledger;

import com.google.common.collect.Lists;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.naming.FilePath;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/**
 * The table of loads: under which id and rules each version went into which table. The warehouse says what has
 * committed. These rows explain that, and still do when a table has been renamed or copied without its log.
 */
public record TableLoads(LedgerSql sql) {
    /**
     * One load.
     *
     * @param tableId differs for another table name or database URL
     * @param loadId 0 for an update or delete that had no rows to work on
     * @param fingerprint of the table's rows just after the load of a full file; null if none was taken
     * @param ownRows in a table without load ids, how many of the rows with its constants came from files; null if not counted
     */
    public record Entry(
            long id,
            FilePath path,
            int slot,
            long versionId,
            String tableId,
            long loadId,
            LoadRules rules,
            @Nullable String fingerprint,
            @Nullable Long ownRows) {}

    /** Takes {@code touched} as how many rows of each load an update or delete has changed; null if that is not known. */
    public void add(
            long fileId,
            int slot,
            long versionId,
            String tableId,
            long loadId,
            LoadRules rules,
            @Nullable Map<Long, Long> touched) {
        String insert =
                "insert into table_load (file_id, version_id, table_id, load_id, mode, constants, touched, slot, delete_when, identifying) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        sql.update(
                insert,
                fileId,
                versionId,
                tableId,
                loadId,
                rules.mode(),
                Columns.encode(rules.constants()),
                touched == null ? null : Columns.encode(touched),
                slot,
                Columns.encodeCondition(rules.deleteWhen()),
                Columns.encodeIdentifying(rules.columns()));
    }

    public void setFingerprint(long fileId, int slot, long loadId, String fingerprint) {
        sql.update(
                "update table_load set fingerprint = ? where file_id = ? and slot = ? and load_id = ?",
                fingerprint,
                fileId,
                slot,
                loadId);
    }

    public void setOwnRows(long fileId, int slot, long loadId, long rows) {
        sql.update(
                "update table_load set own_rows = ? where file_id = ? and slot = ? and load_id = ?",
                rows,
                fileId,
                slot,
                loadId);
    }

    /** Oldest first. */
    public List<Entry> of(long fileId, int slot) {
        return where("file_id = ? and slot = ?", fileId, slot);
    }

    /** The loads with these ids, in any database. */
    public List<Entry> withIds(Collection<Long> loadIds) {
        return Lists.partition(List.copyOf(loadIds), 500).stream()
                .flatMap(some -> where(
                        "load_id in (" + String.join(", ", Collections.nCopies(some.size(), "?")) + ")", some.toArray())
                        .stream())
                .toList();
    }

    /** What this load of an update or delete has changed, and any later one of its version, such as under another table name. */
    public Optional<Map<Long, Long>> touchedSince(Entry load) {
        Map<Long, Long> touched = new HashMap<>();
        String query =
                "select coalesce(touched, 'unknown') from table_load where file_id = (select file_id from table_load where id = ?) and slot = ? and version_id = ? and id >= ?";
        List<String> texts = sql.texts(query, load.id(), load.slot(), load.versionId(), load.id());
        if (texts.contains("unknown")) {
            return Optional.empty();
        }
        texts.forEach(text -> Columns.decode(text)
                .forEach((id, rows) -> touched.merge(Long.valueOf(id), Long.valueOf(rows), Math::max)));
        return Optional.of(touched);
    }

    private List<Entry> where(String condition, Object... values) {
        String query =
                "select table_load.id, path, version_id, table_id, load_id, mode, constants, slot, delete_when, identifying, fingerprint, own_rows from table_load join file on file.id = file_id where "
                        + condition + " order by table_load.id";
        RowMapper<Entry> entry = (row, number) -> new Entry(
                row.getLong("id"),
                Columns.path(row, "path"),
                row.getInt("slot"),
                row.getLong("version_id"),
                row.getString("table_id"),
                row.getLong("load_id"),
                new LoadRules(
                        LoadMode.valueOf(row.getString("mode")),
                        Columns.decode(row.getString("constants")),
                        Columns.decodeCondition(row.getString("delete_when")),
                        Columns.decodeIdentifying(row.getString("identifying"))),
                row.getString("fingerprint"),
                Columns.number(row, "own_rows"));
        return sql.list(query, entry, values);
    }
}
