package io.batchgate.gateway.intake;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.store.BlobWriter;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open upload of data, or of anything under a temporary name. It writes to the spool, and records its own end. */
final class DataUpload implements UploadHandle {
    private static final Logger LOG = LoggerFactory.getLogger(DataUpload.class);

    private final OpenUploads uploads;
    private final Ledger ledger;
    private final Sender sender;
    private final Upload upload;
    private final @Nullable Upload original;
    private final BlobWriter writer;
    private final long sizeLimit;

    /** Where writing goes on, for a client that asked to append and may count its offsets from there. */
    private long appendAt;

    private long shift;
    private @Nullable Instant modified;
    private @Nullable String vouched;
    private boolean inOrder = true;
    private boolean failed;
    private boolean ended;

    /** Takes as {@code original} the finished upload that this one starts as a copy of. */
    DataUpload(
            OpenUploads uploads,
            Sender sender,
            Upload upload,
            @Nullable Upload original,
            BlobWriter writer,
            boolean append) {
        this.uploads = uploads;
        this.ledger = uploads.ledger();
        this.sender = sender;
        this.upload = upload;
        this.original = original;
        this.writer = writer;
        this.appendAt = append ? writer.size() : 0;
        this.sizeLimit = uploads.admission().settings().get().limits().fileSize();
    }

    @Override
    public synchronized void write(long offset, byte[] bytes, int start, int length) throws IOException {
        requireOpen();
        if (offset == 0 && appendAt > 0) {
            shift = appendAt;
        }
        appendAt = 0;
        boolean failedBefore = failed;
        failed = true;
        requireWithinLimit(offset, shift + length);
        if (inOrder && !writer.continuesAt(offset + shift)) {
            limitIntact(Math.min(offset + shift, writer.intact()));
        }
        writer.write(offset + shift, bytes, start, length);
        failed = failedBefore;
    }

    @Override
    public synchronized long size() {
        return writer.size();
    }

    @Override
    public synchronized void setSize(long size) throws IOException {
        requireOpen();
        boolean failedBefore = failed;
        failed = true;
        requireWithinLimit(size, 0);
        writer.setSize(size);
        failed = failedBefore;
    }

    @Override
    public synchronized void setModified(Instant time) {
        modified = time;
    }

    @Override
    public synchronized void vouch(String sha256) {
        vouched = sha256;
    }

    @Override
    public synchronized void sync() throws IOException {
        requireOpen();
        writer.sync();
    }

    @Override
    public synchronized void finish() throws IOException {
        requireOpen();
        try {
            if (failed) {
                throw new MessageIOException(Message.of("intake.write-failed"));
            }
            StoredBlob stored = writer.finish();
            writer.close();
            if (upload.fileId() == null && vouched != null && !vouched.equals(stored.sha256())) {
                throw RefusedException.wrongDigest();
            }
            if (!ledger.write(tx -> commit(tx, stored))) {
                throw superseded();
            }
            ended = true;
            uploads.forget(upload.id());
        } finally {
            abort();
        }
    }

    @Override
    public synchronized void abort() {
        if (ended) {
            return;
        }
        ended = true;
        try {
            writer.close();
            if (writer.intact() == 0 && original != null) {
                uploads.undoOpen(upload, original);
            } else {
                uploads.interrupt(upload, writer.intact());
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("An interrupted upload stays open in the ledger until it is resumed: {}", e.toString());
        } finally {
            uploads.forget(upload.id());
        }
    }

    private boolean commit(LedgerTransaction tx, StoredBlob stored) {
        if (!tx.uploads().isStillWriter(upload)) {
            return false;
        }
        Admission admission = uploads.admission();
        tx.uploads()
                .close(upload.id(), stored, modified == null ? admission.clock().instant() : modified);
        Pairing.dataClosed(tx, admission, sender, upload.id(), vouched);
        return true;
    }

    /** The length on disk is about to say more than is intact, which a restart has to know. */
    private void limitIntact(long intact) {
        ledger.change(tx -> tx.uploads().limitIntact(upload.id(), requireNonNull(upload.writer()), intact));
        inOrder = false;
    }

    private void requireOpen() throws IOException {
        if (ended) {
            throw superseded();
        }
    }

    private static IOException superseded() {
        return new MessageIOException(Message.of("intake.upload-superseded"));
    }

    private void requireWithinLimit(long offset, long length) throws RefusedException {
        if (offset > sizeLimit - length) {
            throw RefusedException.fileTooLarge(sizeLimit);
        }
    }
}
