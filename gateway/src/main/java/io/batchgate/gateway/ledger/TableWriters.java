package io.batchgate.gateway.ledger;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import com.google.common.collect.Tables;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.config.IdentifyingColumns;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.gateway.config.LoadSettings;
import io.batchgate.loader.spi.TableName;
import io.batchgate.naming.FeedKey;
import io.batchgate.validator.layout.RowCondition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table that says how each load of a feed and target last wrote its table. */
public record TableWriters(LedgerSql sql) {
    private static final String OF_LOAD = "subject = ? and target = ? and slot = ?";
    private static final String AMENDING = Stream.of(LoadMode.values())
            .filter(LoadMode::amends)
            .map(mode -> "'" + mode.name() + "'")
            .collect(Collectors.joining(", ", "(", ")"));

    /**
     * One load. What a ledger of format 1 did not keep is null.
     *
     * @param mode null for one that is not {@code append}
     * @param versionId the newest version that it has loaded, which has the key in force
     * @param loadId the highest that its steps have been given
     * @param shown the business date of its newest file in the table; null if it has none there
     * @param amendedWithin the constants that all of its updates and deletes have had; null if it has made none
     * @param mayLackFiles whether, since a restore, its table may have files that the ledger has forgotten
     */
    public record Writer(
            LoadKey key,
            @Nullable String tableId,
            @Nullable LoadMode mode,
            @Nullable Map<String, String> constants,
            @Nullable RowCondition deleteWhen,
            IdentifyingColumns columns,
            Map<String, String> renamed,
            long versionId,
            long loadId,
            @Nullable LocalDate shown,
            @Nullable Map<String, String> amendedWithin,
            boolean mayLackFiles) {

        public Subject subject() {
            return key.subject();
        }

        public boolean is(FeedTarget feed) {
            return key.equals(LoadKey.of(feed, key.slot()));
        }

        public boolean amends() {
            return mode != null && mode.amends();
        }

        public boolean hadMode(LoadMode present) {
            return mode == null ? present.isOrdered() && !present.keepsHistory() : mode == present;
        }

        public boolean had(LoadRules present) {
            return hadMode(present.mode())
                    && (constants == null || constants.equals(present.constants()))
                    && Objects.equals(deleteWhen, present.deleteWhen())
                    && columns.equals(present.columns());
        }
    }

    public Optional<Writer> find(LoadKey load) {
        return where(OF_LOAD, load.values()).stream().findFirst();
    }

    public List<Writer> of(FeedTarget feed) {
        return where("subject = ? and target = ?", Subject.of(feed.feed()), feed.target());
    }

    /** Those of any table with this name, in any schema and database. */
    public List<Writer> of(TableName table) {
        return where("table_name = ?", table.table());
    }

    /** Those whose last load went into the same table as this one's. */
    public List<Writer> sharingTable(Writer writer) {
        return writer.tableId() == null ? List.of() : where("table_id = ?", writer.tableId());
    }

    /** Loads end in any order, so the ids only ever rise. After a restore, a feed that seems new may have loaded before. */
    public void put(LoadKey load, LoadSettings settings, String tableId, long versionId, long loadId) {
        LoadRules rules = settings.rules();
        sql.update(
                """
                insert into table_writer (subject, target, slot, table_name, table_id, mode, constants, delete_when, identifying, renamed,
                    version_id, load_id, may_lack_files)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (select count(*) from last_restore))
                on conflict (subject, target, slot) do update set table_name = excluded.table_name, table_id = excluded.table_id,
                    mode = excluded.mode, constants = excluded.constants, delete_when = excluded.delete_when,
                    identifying = excluded.identifying, renamed = excluded.renamed,
                    version_id = case when excluded.version_id > table_writer.version_id then excluded.version_id else table_writer.version_id end,
                    load_id = case when excluded.load_id > table_writer.load_id then excluded.load_id else table_writer.load_id end""",
                load.values(),
                settings.table().table(),
                tableId,
                rules.mode(),
                Columns.encode(rules.constants()),
                Columns.encodeCondition(rules.deleteWhen()),
                Columns.encodeIdentifying(rules.columns()),
                Columns.encode(settings.renamed()),
                versionId,
                loadId);
        if (rules.mode().amends()) {
            Map<String, String> within = new HashMap<>(rules.constants());
            find(load)
                    .map(Writer::amendedWithin)
                    .ifPresent(earlier -> within.entrySet().retainAll(earlier.entrySet()));
            sql.update(
                    "update table_writer set amended_within = ? where " + OF_LOAD,
                    Columns.encode(within),
                    load.values());
        }
    }

    /** Those that last updated or deleted rows of a table with this name. */
    public List<Writer> amending(TableName table) {
        return where("table_name = ? and mode in " + AMENDING, table.table());
    }

    /** The business date that each sender of a feed with this name and frequency shows in a target's tables, by source and slot. */
    public Table<String, Integer, LocalDate> shown(FeedKey feed, String target) {
        Map<String, LocalDate> dates = new HashMap<>();
        String query =
                "select subject, slot, shown_date from table_writer where target = ? and shown_date is not null and subject like ? escape '!'";
        String pattern = Subject.of(new FeedKey("%", feed.description().replace("_", "!_"), feed.frequency()))
                .key();
        Table<String, Integer, LocalDate> shown = HashBasedTable.create();
        sql.list(
                        query,
                        (row, number) -> Tables.immutableCell(
                                new Subject(row.getString(1)).source(),
                                row.getInt(2),
                                dates.computeIfAbsent(row.getString(3), Columns::date)),
                        target,
                        pattern)
                .forEach(cell -> shown.put(cell.getRowKey(), cell.getColumnKey(), cell.getValue()));
        return shown;
    }

    public void setShown(LoadKey load, @Nullable LocalDate date) {
        sql.update("update table_writer set shown_date = ? where " + OF_LOAD, date, load.values());
    }

    public void setLacksNoFiles(Writer writer) {
        sql.update(
                "update table_writer set may_lack_files = 0 where " + OF_LOAD,
                writer.key().values());
    }

    private List<Writer> where(String condition, Object... values) {
        return sql.list("select * from table_writer where " + condition, TableWriters::read, values);
    }

    private static Writer read(ResultSet row, int number) throws SQLException {
        String mode = row.getString("mode");
        String constants = row.getString("constants");
        String shown = row.getString("shown_date");
        String within = row.getString("amended_within");
        return new Writer(
                new LoadKey(new Subject(row.getString("subject")), row.getString("target"), row.getInt("slot")),
                row.getString("table_id"),
                mode == null ? null : LoadMode.valueOf(mode),
                constants == null ? null : Columns.decode(constants),
                Columns.decodeCondition(row.getString("delete_when")),
                Columns.decodeIdentifying(row.getString("identifying")),
                Columns.decode(row.getString("renamed")),
                row.getLong("version_id"),
                row.getLong("load_id"),
                shown == null ? null : Columns.date(shown),
                within == null ? null : Columns.decode(within),
                row.getLong("may_lack_files") != 0);
    }
}
