package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Limits;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.pipeline.DataFiles;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.FilePath;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;

/** The one route from a file's rows to a table, whether they come from the store or from a check that is under way. */
record LoadRoute(Target.LoadSettings destination, Store store, Limits limits) {
    /** What a warehouse takes. */
    record Input(Load load, RowSource rows) {}

    Input of(Loadable stored) throws WarehouseException, IOException {
        Version version = stored.version();
        StoredBlob content = requireNonNull(version.content());
        RowSource rows = DataFiles.of(
                        () -> store.blobs().open(content.blob()),
                        requireNonNull(stored.definition().layout()),
                        stored.file().path(),
                        limits,
                        store.scratch())
                .goodRows(requireNonNull(version.rows()));
        return of(stored.step().attemptId(), stored.file(), requireNonNull(version.number()), content.sha256(), rows);
    }

    Input of(String attemptId, TrackedFile file, int number, String sha256, RowSource source)
            throws WarehouseException {
        RowSource rows = source;
        for (RowTransform transform : RowTransform.chainFor(destination)) {
            rows = transform.apply(rows);
        }
        FilePath path = file.path();
        return new Input(
                new Load(
                        attemptId,
                        file.feed(),
                        path.toString(),
                        number,
                        sha256,
                        path.folder().date(),
                        destination.table()),
                rows);
    }
}
