package io.batchgate.faults.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A feed's table has exactly the model's rows, value for value, and {@code etl_load_log} tells how they came. */
final class TableCheck {
    private final Scene scene;
    private final Journal journal;
    private final Consumer<Finding> findings;

    private record Stamped(Row row, long loadId) {}

    private record Entry(long loadId, String path, String sha256, long rows) {}

    TableCheck(Scene scene, Journal journal, Consumer<Finding> findings) {
        this.scene = scene;
        this.journal = journal;
        this.findings = findings;
    }

    void run() {
        Map<Feed, List<Content>> inForce = journal.inForce().stream().collect(groupingBy(Content::feed));
        for (Feed feed : journal.sent().stream().map(Content::feed).distinct().toList()) {
            try {
                check(feed, TableModel.standing(feed.mode(), inForce.getOrDefault(feed, List.of())));
            } catch (SQLException e) {
                report(Finding.Place.TABLE, feed.table(), "it cannot be read: " + e.getMessage());
            }
        }
    }

    private void check(Feed feed, List<Content> standing) throws SQLException {
        Jdbc warehouse = scene.warehouseOf(feed);
        String exists = "select count(*) from information_schema.tables where table_name = '" + feed.table() + "'";
        if (standing.isEmpty() && warehouse.count(exists) == 0) {
            return;
        }
        List<Stamped> table = warehouse.list(
                "select id, serial, amount, note, etl_date, etl_load_id from " + feed.table(),
                row -> new Stamped(
                        new Row(
                                row.getLong(1),
                                row.getInt(2),
                                row.getBigDecimal(3),
                                row.getString(4),
                                row.getObject(5, LocalDate.class)),
                        row.getLong(6)));
        compareRows(feed, standing, table);
        compareLog(
                feed,
                table,
                warehouse.list(
                        "select load_id, path, sha256, row_count from etl_load_log where table_name = '" + feed.table()
                                + "' order by load_id",
                        row -> new Entry(row.getLong(1), row.getString(2), row.getString(3), row.getLong(4))));
    }

    private void compareRows(Feed feed, List<Content> standing, List<Stamped> table) {
        Multiset<Row> due = HashMultiset.create(TableModel.rows(feed.mode(), standing));
        Multiset<Row> found =
                HashMultiset.create(table.stream().map(Stamped::row).toList());
        if (!found.equals(due)) {
            report(
                    Finding.Place.TABLE,
                    feed.table(),
                    "it has %s, and should have %s; it lacks %s, and has too many: %s"
                            .formatted(
                                    Totals.of(found),
                                    Totals.of(due),
                                    sample(Multisets.difference(due, found)),
                                    sample(Multisets.difference(found, due))));
        }
    }

    private void compareLog(Feed feed, List<Stamped> table, List<Entry> log) {
        Set<Content> loaded = new HashSet<>();
        Map<String, Integer> newestOfPath = new HashMap<>();
        Map<Long, Integer> serialOfLoad = new HashMap<>();
        for (Entry entry : log) {
            Optional<Content> known = journal.acceptable(entry.path(), entry.sha256());
            if (known.isEmpty() || known.get().goodRows() != entry.rows()) {
                report(Finding.Place.LOAD_LOG, entry.path(), "no accepted version fits " + entry);
                continue;
            }
            int serial = known.get().serial();
            serialOfLoad.put(entry.loadId(), serial);
            // Only a rebuild loads a version again.
            if (!loaded.add(known.get()) && feed.mode() != Feed.Mode.UPSERT) {
                report(Finding.Place.LOAD_LOG, entry.path(), "a version was loaded twice: " + entry);
            }
            if (newestOfPath.merge(entry.path(), serial, Math::max) != serial) {
                report(Finding.Place.LOAD_LOG, entry.path(), "an old version overtook a newer one: " + entry);
            }
        }
        table.stream()
                .filter(each -> serialOfLoad.getOrDefault(each.loadId(), -1)
                        != each.row().serial())
                .collect(toMap(Stamped::loadId, Stamped::row, (first, next) -> first))
                .forEach((loadId, row) ->
                        report(Finding.Place.LOAD_LOG, feed.table(), "load " + loadId + " is not logged for " + row));
    }

    private static String sample(Multiset<Row> rows) {
        return rows.size() + " " + rows.stream().limit(1).toList();
    }

    private void report(Finding.Place place, String subject, String message) {
        findings.accept(new Finding(place, subject, message));
    }
}
