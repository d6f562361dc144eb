package io.batchgate.gateway.intake;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.store.BlobWriter;
import io.batchgate.gateway.store.StoreUnavailableException;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.batchgate.naming.UploadName;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open upload of data, or of anything under a temporary name. It writes to the spool, and records its own end. */
final class DataUpload implements UploadHandle {
    private static final Logger LOG = LoggerFactory.getLogger(DataUpload.class);

    private final OpenUploads uploads;
    private final Ledger ledger;
    private final Sender sender;
    private final UploadName name;
    private final Upload upload;
    private final GrowingUpload growing;
    private final @Nullable Upload original;
    private final BlobWriter writer;
    private final long sizeLimit;
    private final Completeness completeness;
    private final long intactAtOpen;

    /** For the handle that displaces this one, which reads it without this one's lock. */
    private final AtomicLong knownSize = new AtomicLong();

    private long recordedSize;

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
            UploadName name,
            GrowingUpload growing,
            @Nullable Upload original,
            BlobWriter writer,
            Completeness completeness,
            boolean append) {
        this.growing = growing;
        this.upload = growing.upload();
        this.completeness = completeness;
        this.intactAtOpen = writer.intact();
        this.recordedSize = upload.expectedBytes();
        this.uploads = uploads;
        this.ledger = uploads.ledger();
        this.sender = sender;
        this.name = name;
        this.original = original;
        this.writer = writer;
        this.appendAt = append ? writer.size() : 0;
        this.sizeLimit = uploads.admission().settings().get().limits().fileSize();
    }

    @Override
    public synchronized void write(long offset, byte[] bytes, int start, int length) throws IOException {
        if (ended && offset <= sizeLimit) {
            knownSize.accumulateAndGet(offset + length, Math::max);
        }
        requireOpen();
        if (offset == 0 && appendAt > 0) {
            shift = appendAt;
        }
        appendAt = 0;
        boolean failedBefore = failed;
        failed = true;
        requireWithinLimit(offset, shift + length);
        if (offset + shift > writer.intact() && !writer.continuesAt(offset + shift)) {
            completeness.wroteUpTo(offset + shift + length);
        }
        if (inOrder && !writer.continuesAt(offset + shift)) {
            limitIntact(Math.min(offset + shift, writer.intact()));
        }
        writer.write(offset + shift, bytes, start, length);
        growing.wrote(writer.unchanged());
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
        completeness.set(size, size > writer.intact());
        recordSize();
        failed = failedBefore;
    }

    @Override
    public synchronized void announceSize(long size) throws IOException {
        requireOpen();
        boolean failedBefore = failed;
        failed = true;
        requireWithinLimit(size, 0);
        completeness.announce(size);
        recordSize();
        failed = failedBefore;
    }

    @Override
    public synchronized void rewind(long offset) throws IOException {
        requireOpen();
        writer.setSize(offset);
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
    public synchronized void idle() {
        if (!ended) {
            writer.idle();
        }
    }

    @Override
    public synchronized void sync() throws IOException {
        requireOpen();
        writer.sync();
        // The opening may not be on disk yet.
        ledger.sync();
    }

    @Override
    public synchronized void finish() throws IOException {
        requireOpen();
        try {
            if (failed) {
                throw new MessageIOException(Message.of("intake.write-failed"));
            }
            StoredBlob stored = requireWhole();
            writer.close();
            if (upload.fileId() == null && vouched != null && !vouched.equals(stored.sha256())) {
                throw RefusedException.wrongDigest();
            }
            if (!ledger.write(tx -> commit(tx, stored))) {
                uploads.discardUnclaimed(stored.blob());
                throw superseded();
            }
            uploads.spool().release(stored.blob());
            ended = true;
            uploads.forget(upload.id());
        } finally {
            abort();
        }
    }

    @Override
    public synchronized void abort() {
        interrupt(writer.intact(), null);
    }

    /** Is asked before another handle on the file ends this one. */
    synchronized DisplacedWriter asDisplaced() {
        return new DisplacedWriter(
                writer.intact() > 0, knownSize::get, sender.liveness().probe());
    }

    private StoredBlob requireWhole() throws IOException {
        // A digest decides by itself.
        if (vouched == null && completeness.isContested()) {
            // What it wrote goes, so that the sender can do the same again, and a later part finds a gap.
            throw refuse(
                    original == null ? Math.min(intactAtOpen, writer.intact()) : 0, Message.of("intake.two-writers"));
        }
        if (vouched == null && writer.size() < completeness.expected()) {
            throw refuse(writer.intact(), Message.of("intake.short-of-size", writer.size(), completeness.expected()));
        }
        try {
            return writer.finish();
        } catch (NoSuchFileException e) {
            // A gateway that takes an upload over deletes its old file.
            throw ledger.read(tx -> tx.uploads().isStillWriter(upload)) ? e : superseded();
        } catch (StoreUnavailableException e) {
            // A client that found the whole size there would take the file for sent.
            completeness.announce(writer.size());
            throw refuse(Math.max(0, writer.intact() - 1), StoreUnavailableException.forClients());
        } catch (MessageIOException e) {
            throw refuse(writer.intact(), e.message());
        }
    }

    private IOException refuse(long kept, Message reason) {
        interrupt(kept, reason);
        return new MessageIOException(reason);
    }

    private void interrupt(long kept, @Nullable Message refusal) {
        if (ended) {
            return;
        }
        ended = true;
        growing.abandon();
        knownSize.set(completeness.expected());
        try {
            writer.close();
            if (kept == 0 && original != null) {
                uploads.undoOpen(upload, original);
            } else {
                recordSize(kept);
                uploads.interrupt(upload, kept, refusal);
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("An interrupted upload stays open in the ledger until it is resumed: {}", e.toString());
        } finally {
            uploads.forget(upload.id());
        }
    }

    private boolean commit(LedgerTransaction tx, StoredBlob stored) {
        Admission admission = uploads.admission();
        Optional<Upload> closed = tx.uploads()
                .close(upload, stored, modified == null ? admission.clock().instant() : modified);
        closed.ifPresent(whole -> {
            Pairing.dataClosed(tx, admission, sender, name, whole, vouched);
            growing.close(
                    stored,
                    writer.unchanged(),
                    () -> tx.versions().of(whole).orElseThrow().id());
        });
        return closed.isPresent();
    }

    /** The length on disk is about to say more than is intact, which a restart has to know. */
    private void limitIntact(long intact) {
        ledger.change(tx -> tx.uploads().limitIntact(upload.id(), requireNonNull(upload.writer()), intact));
        recordSize();
        inOrder = false;
    }

    /** The size has to outlast this handle, and this gateway. */
    private void recordSize() {
        recordSize(writer.intact());
    }

    private void recordSize(long kept) {
        long size = completeness.expected();
        if (size != recordedSize && (recordedSize > 0 || size > kept)) {
            ledger.change(tx -> tx.uploads().expectSize(upload.id(), requireNonNull(upload.writer()), size));
            recordedSize = size;
        }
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
