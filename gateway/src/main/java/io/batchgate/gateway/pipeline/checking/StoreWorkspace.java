package io.batchgate.gateway.pipeline.checking;

import io.batchgate.gateway.ledger.CheckResult;
import io.batchgate.gateway.ledger.model.Json;
import io.batchgate.gateway.ledger.model.ReceiptJson;
import io.batchgate.gateway.pipeline.loading.EarlyLoad;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.BlobWriter;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.message.Language;
import io.batchgate.validator.Verdict;
import io.batchgate.validator.keys.Scratch;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.rows.EarlyRows;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Puts what one check makes into the store: unwrapped content, and the rejects file. */
final class StoreWorkspace implements FileCheck.Workspace, Closeable {
    private final Store store;
    private final @Nullable EarlyLoad earlyLoad;
    private final @Nullable EarlyCheck earlyCheck;
    private final Language language;
    private final CheckWatch watch;
    private final List<Blob> made = new ArrayList<>();
    private boolean spared;
    private @Nullable StoredBlob content;
    private @Nullable Rejects rejects;

    private record Rejects(BlobWriter file, JsonGenerator json) {}

    /** Takes the language of the sender, for whom the rejects file is written. */
    StoreWorkspace(
            Store store,
            @Nullable EarlyLoad earlyLoad,
            @Nullable EarlyCheck earlyCheck,
            Language language,
            CheckWatch watch) {
        this.earlyCheck = earlyCheck;
        this.watch = watch;
        this.store = store;
        this.earlyLoad = earlyLoad;
        this.language = language;
    }

    @Override
    public EarlyRows earlyRows(Submission.Bytes unwrapped) {
        return earlyLoad == null || isReadEarly() || unwrapped.size() < FileCheck.LARGE
                ? EarlyRows.NONE
                : earlyLoad.rowsOf(unwrapped::sha256);
    }

    @Override
    public boolean isReadEarly() {
        return earlyCheck != null;
    }

    @Override
    public Optional<Verdict> earlyVerdict() throws IOException {
        return earlyCheck == null ? Optional.empty() : earlyCheck.await(watch);
    }

    @Override
    public Submission.Bytes keep(InputStream unwrapped) throws IOException {
        StoredBlob stored = store.put(newBlob(), unwrapped);
        content = stored;
        return watch.around(Submission.Bytes.of(store.blobs(), stored));
    }

    @Override
    public Scratch scratch() throws IOException {
        return store.scratch();
    }

    @Override
    public void reject(Problem problem, String text) throws IOException {
        if (rejects == null) {
            BlobWriter file = store.write(newBlob());
            rejects = new Rejects(file, Json.lines(new BufferedOutputStream(file.appender(), 1 << 16)));
        }
        ReceiptJson.writeProblem(rejects.json(), problem, text, language);
        rejects.json().writeRaw('\n');
    }

    /** Makes the results durable, ready for the ledger to name them. */
    CheckResult finish(FileCheck.Result result, StoredBlob upload) throws IOException {
        Blob rejectsBlob = null;
        if (rejects != null && result.content() != null) {
            rejects.json().flush();
            rejectsBlob = rejects.file().finish().blob();
        }
        StoredBlob unwrapped = result.content() == null ? null : Objects.requireNonNullElse(content, upload);
        return new CheckResult(result.verdict(), unwrapped, rejectsBlob);
    }

    /** Keeps closing from deleting anything, until {@link #release}. */
    void spare() {
        spared = true;
    }

    /** Leaves in the store what the ledger now names. Closing deletes the rest. */
    void release(CheckResult recorded) {
        spared = false;
        made.remove(recorded.rejects());
        if (recorded.content() != null) {
            made.remove(recorded.content().blob());
        }
    }

    @Override
    public void close() throws IOException {
        if (!spared) {
            made.forEach(store::discard);
        }
        if (rejects != null) {
            rejects.file().close();
        }
    }

    private Blob newBlob() throws IOException {
        store.requireSpace();
        Blob blob = store.newBlob();
        made.add(blob);
        return blob;
    }
}
