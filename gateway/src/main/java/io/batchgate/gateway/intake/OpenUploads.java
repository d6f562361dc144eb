package io.batchgate.gateway.intake;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.BlobWriter;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.UploadName;
import io.batchgate.validator.problem.ProblemCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts the writing of uploads that the ledger lists as open, and records how each one ends. */
final class OpenUploads {
    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final Store store;
    private final Clock clock;
    private final Map<Long, DataUpload> live = new ConcurrentHashMap<>();

    OpenUploads(Supplier<Settings> settings, Ledger ledger, Store store, Clock clock) {
        this.settings = settings;
        this.ledger = ledger;
        this.store = store;
        this.clock = clock;
    }

    /** Takes as {@code original} the finished upload that this one starts as a copy of. */
    UploadHandle start(Sender sender, Upload upload, @Nullable Upload original, BlobWriter writer, boolean append) {
        DataUpload receiver = new DataUpload(
                writer, append, settings.get().limits().fileSize(), new Recorder(sender, upload, original));
        live.put(upload.id(), receiver);
        return receiver;
    }

    /** Cuts this process's handle on an upload, and says whether there was one. */
    boolean end(long uploadId) {
        DataUpload receiver = live.get(uploadId);
        if (receiver != null) {
            receiver.cut();
        }
        return receiver != null;
    }

    /** Keeps the intact start of an open upload, unless it has passed to another writer. */
    void cut(Upload upload, long intact) throws IOException {
        if (!ledger.read(tx -> isStillWriter(tx, upload))) {
            return;
        }
        store.trim(requireNonNull(upload.blob()), intact);
        ledger.change(tx -> {
            if (isStillWriter(tx, upload)) {
                recordCut(tx, upload, intact);
            }
        });
    }

    /**
     * Cuts an open upload whose handle is in another process. That may still write, even after a long freeze, so the
     * upload goes on with a copy and leaves it the old file.
     */
    void seize(Upload open) throws IOException {
        Blob old = requireNonNull(open.blob());
        long size = open.intactSize(store);
        Blob copy = store.copyStart(old, size);
        ledger.change(tx -> {
            boolean seized = isStillWriter(tx, open);
            if (seized) {
                // Its writer tells the ledger before it writes out of order, which it may have done during the copy.
                recordCut(
                        tx,
                        open,
                        Math.min(
                                size,
                                Objects.requireNonNullElse(
                                        tx.uploads().get(open.id()).intactBytes(), size)));
                tx.uploads().setBlob(open.id(), copy);
            }
            LedgerTransaction.afterCommit(() -> store.discard(seized ? old : copy));
        });
    }

    private static void recordCut(LedgerTransaction tx, Upload upload, long intact) {
        tx.uploads().cut(upload.id(), intact);
        Long fileId = tx.uploads().get(upload.id()).fileId();
        if (fileId != null) {
            tx.history().add(tx.files().get(fileId), "the upload was cut after " + intact + " bytes");
        }
    }

    /** Hands data that is closed, and has its final name, to the pairing. */
    void offer(LedgerTransaction tx, Sender sender, long uploadId, @Nullable String vouchedSha256) {
        Upload upload = tx.uploads().get(uploadId);
        if (upload.fileId() != null && upload.state() == Upload.State.CLOSED) {
            sender.audit(tx, upload);
            TrackedFile file = tx.files().get(upload.fileId());
            Pairing.dataClosed(
                    tx, upload, file, feedOf(settings.get(), file.path()).definition(), vouchedSha256);
        }
    }

    /** The id of the file that a data name stands for. A temporary name has none. */
    @Nullable
    Long track(LedgerTransaction tx, UploadName name) {
        if (!(name instanceof UploadName.Data data)) {
            return null;
        }
        FilePath path = data.data().path();
        return tx.files().track(path, feedOf(settings.get(), path).id()).id();
    }

    /** The feed of a name that was admitted, unless a reload has taken it away since. */
    static Feed feedOf(Settings settings, FilePath admitted) {
        return settings.feeds()
                .of(admitted)
                .orElseThrow(() -> new UncheckedIOException(new RefusedException(
                        ProblemCode.UNKNOWN_FEED, "this file's feed was taken out of the settings during the upload")));
    }

    /** Undoes an opening that changed nothing. */
    private void restore(Upload untouched, Upload original) {
        ledger.change(tx -> {
            if (isStillWriter(tx, untouched)) {
                new UploadRemoval(tx, store).remove(untouched);
                tx.uploads().relist(original.id());
            }
        });
    }

    private static boolean isStillWriter(LedgerTransaction tx, Upload opened) {
        return Objects.equals(tx.uploads().get(opened.id()).writer(), opened.writer());
    }

    private final class Recorder implements DataUpload.Outcomes {
        private final Sender sender;
        private final Upload upload;
        private final @Nullable Upload original;

        Recorder(Sender sender, Upload upload, @Nullable Upload original) {
            this.sender = sender;
            this.original = original;
            this.upload = upload;
        }

        @Override
        public void disordered(long intact) {
            ledger.change(tx -> tx.uploads().limitIntact(upload.id(), requireNonNull(upload.writer()), intact));
        }

        @Override
        public void finished(StoredBlob stored, @Nullable Instant modified, @Nullable String vouchedSha256)
                throws IOException {
            if (upload.fileId() == null && vouchedSha256 != null && !vouchedSha256.equals(stored.sha256())) {
                throw RefusedException.wrongDigest();
            }
            boolean taken = ledger.write(tx -> {
                if (!isStillWriter(tx, upload)) {
                    return false;
                }
                tx.uploads().close(upload.id(), stored, modified == null ? clock.instant() : modified);
                offer(tx, sender, upload.id(), vouchedSha256);
                return true;
            });
            if (!taken) {
                throw new IOException("the file was opened again, replaced or deleted during this upload");
            }
            live.remove(upload.id());
        }

        @Override
        public void cut(long intact) throws IOException {
            try {
                if (intact == 0 && original != null) {
                    restore(upload, original);
                } else {
                    OpenUploads.this.cut(upload, intact);
                }
            } finally {
                live.remove(upload.id());
            }
        }
    }
}
