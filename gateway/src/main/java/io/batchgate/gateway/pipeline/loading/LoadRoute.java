package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.config.Limits;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.pipeline.DataFiles;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.util.function.Supplier;

/** The one route from a file's rows to a table, whether they come from the store or from a check that is under way. */
record LoadRoute(
        TableName table, long highestId, TableRecords records, Feeds feeds, Ledger ledger, Store store, Limits limits) {
    /** What a warehouse takes. */
    record Input(Load load, RowSource rows) {}

    Input of(TimelineFile file) throws WarehouseException, IOException {
        return of(file, rowsOf(file));
    }

    /** Takes the file's rows, or their difference from another file's. */
    Input of(TimelineFile file, RowSource rows) throws WarehouseException {
        // Another file's step may rebuild the table from this one.
        if (!versionOf(file).isAllowed(file.path(), feeds)) {
            throw new WarehouseException(Message.of("pipeline.copy-not-allowed", file.path()));
        }
        return of(
                file.attemptId(),
                file.path(),
                file.feed(),
                file.rules(),
                requireNonNull(versionOf(file).number()),
                Suppliers.ofInstance(file.sha256()),
                rows);
    }

    Input of(String attemptId, FilePath path, String feed, LoadRules rules, Version version, FeedDefinition definition)
            throws WarehouseException, IOException {
        return of(
                attemptId,
                path,
                feed,
                rules,
                requireNonNull(version.number()),
                Suppliers.ofInstance(requireNonNull(version.content()).sha256()),
                rowsOf(path, version, definition));
    }

    /** The good rows as the file has them. */
    RowSource rowsOf(TimelineFile file) throws IOException {
        Version version = versionOf(file);
        return rowsOf(file.path(), version, ledger.read(tx -> tx.definitions().of(version)));
    }

    Version versionOf(TimelineFile file) {
        return ledger.read(tx -> tx.versions().get(file.knownStep().versionId()));
    }

    private RowSource rowsOf(FilePath path, Version version, FeedDefinition definition) throws IOException {
        StoredBlob content = requireNonNull(version.content());
        return DataFiles.of(
                        () -> store.blobs().open(content.blob()),
                        requireNonNull(definition.layout()),
                        path,
                        limits,
                        store.scratch())
                .goodRows(requireNonNull(version.rows()));
    }

    Input of(
            String attemptId,
            FilePath path,
            String feed,
            LoadRules rules,
            int number,
            Supplier<String> sha256,
            RowSource source)
            throws WarehouseException {
        RowSource rows = source;
        for (RowTransform transform : RowTransform.chainFor(rules, records.renamed(path), path.extent())) {
            rows = transform.apply(rows);
        }
        return new Input(
                new Load(
                        attemptId,
                        feed,
                        path.toString(),
                        number,
                        sha256,
                        path.folder().date(),
                        table,
                        rules.constants(),
                        highestId,
                        feeds.of(path).map(Feed::description).orElse(null)),
                rows);
    }
}
