package io.batchgate.gateway.ports.extract;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.ExtractSettings;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.ledger.Alerts;
import io.batchgate.gateway.ledger.ExtractedFiles.SourceColumn;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.loader.spi.QueryRunner;
import io.batchgate.loader.spi.SelectedColumn;
import io.batchgate.loader.spi.Selection;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.LayoutException;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The columns that an extract's table or query has now.
 *
 * @param mayBeValues whether their names may come from a file's header, which is a row if the sender has left it out
 */
record SourceColumns(Feed feed, List<SelectedColumn> columns, boolean mayBeValues) {
    private static final int MOST_CHANGES_IN_AN_ALERT = 20;

    static SourceColumns read(Feeds feeds, Feed feed, QueryRunner database, LocalDate date)
            throws WarehouseException, IOException {
        ExtractSettings extract = requireNonNull(feed.extract());
        boolean mayBeValues = feeds.all().stream()
                .flatMap(other -> other.loads().stream())
                .filter(load -> extract.mayRead(load.settings()))
                .flatMap(load -> Stream.ofNullable(load.feed().definition().layout()))
                .anyMatch(layout -> layout.fields().isEmpty() || layout.addsColumns());
        Selection all = new Selection(extract.table(), extract.query(), List.of(), null, date);
        return new SourceColumns(feed, database.columns(all), mayBeValues);
    }

    /** The feed's layout, with these columns if it lists none. */
    Layout layout() throws WarehouseException {
        Layout layout = requireNonNull(feed.definition().layout());
        if (!layout.fields().isEmpty()) {
            return layout;
        }
        try {
            List<Column> found = new ArrayList<>();
            for (SelectedColumn column : columns) {
                int position = found.size() + 1;
                ColumnType type = switch (column.form()) {
                    case EXACT -> ColumnType.TEXT;
                    case INSTANT -> ColumnType.parse("timestamptz");
                    case INEXACT ->
                        throw new WarehouseException(Message.of(
                                "ports.extract-inexact-type", shown(column.name(), position), column.type()));
                };
                found.add(Column.found(column.name(), type, column.name(), null, mayBeValues ? position : null));
            }
            return Layout.of(layout.format(), found);
        } catch (LayoutException e) {
            throw new WarehouseException(Message.of("ports.extract-bad-column", e));
        }
    }

    /** Tells of each difference from the last run, in the transaction that makes these the known columns. */
    void record(LedgerTransaction tx, FilePath path) {
        Subject subject = Subject.of(feed.key());
        List<SourceColumn> before = tx.extracted().columns(subject);
        List<SourceColumn> now = columns.stream()
                .map(column -> new SourceColumn(column.name(), column.type()))
                .toList();
        if (before.equals(now)) {
            return;
        }
        tx.extracted().setColumns(subject, now);
        List<Message> changes = before.isEmpty() ? List.of() : changes(before, now);
        if (!changes.isEmpty()) {
            Message named = Message.clauses(
                    changes.stream().limit(MOST_CHANGES_IN_AN_ALERT).toList());
            int more = changes.size() - MOST_CHANGES_IN_AN_ALERT;
            Message drift =
                    Message.of("ports.extract-drift", more > 0 ? Message.of("ledger.and-more", named, more) : named);
            tx.alerts().raise(Alert.Kind.DRIFT, Alerts.About.of(path, feed.id()), drift);
            tx.overrides().record(subject, drift.withoutValues());
        }
    }

    private List<Message> changes(List<SourceColumn> before, List<SourceColumn> now) {
        List<Message> changes = new ArrayList<>();
        for (SourceColumn column : now) {
            Message name = shown(column.name(), now.indexOf(column) + 1);
            String earlier = typeIn(before, column.name()).orElse(null);
            if (earlier == null) {
                changes.add(Message.of("ports.extract-column-added", name, column.type()));
            } else if (!earlier.equals(column.type())) {
                changes.add(Message.of("ports.extract-column-retyped", name, earlier, column.type()));
            }
        }
        for (SourceColumn column : before) {
            if (typeIn(now, column.name()).isEmpty()) {
                changes.add(
                        Message.of("ports.extract-column-removed", shown(column.name(), before.indexOf(column) + 1)));
            }
        }
        return changes;
    }

    private static Optional<String> typeIn(List<SourceColumn> columns, String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .map(SourceColumn::type)
                .findFirst();
    }

    private Message shown(String name, int position) {
        return Column.quoted(name, mayBeValues ? position : null);
    }
}
