package io.batchgate.gateway.intake;

import io.batchgate.gateway.store.BlobWriter;
import io.batchgate.gateway.store.StoredBlob;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Receives data, or anything under a temporary name, into the store. */
final class DataUpload implements UploadHandle {
    private static final Logger LOG = LoggerFactory.getLogger(DataUpload.class);

    private final BlobWriter writer;
    private final long sizeLimit;
    private final Outcomes outcomes;

    /** Where writing goes on, for a client that asked to append and may count its offsets from there. */
    private long appendAt;

    private long shift;
    private @Nullable Instant modified;
    private @Nullable String vouched;
    private boolean inOrder = true;
    private boolean failed;
    private boolean ended;

    /** How the ledger hears of this upload. */
    interface Outcomes {
        /** The length on disk is about to say more than is intact, which a restart has to know. */
        void disordered(long intact);

        void finished(StoredBlob stored, @Nullable Instant modified, @Nullable String vouchedSha256) throws IOException;

        void cut(long intact) throws IOException;
    }

    DataUpload(BlobWriter writer, boolean append, long sizeLimit, Outcomes outcomes) {
        this.writer = writer;
        this.appendAt = append ? writer.size() : 0;
        this.sizeLimit = sizeLimit;
        this.outcomes = outcomes;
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
            disorder(Math.min(offset + shift, writer.intact()));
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
                throw new IOException("a write failed, so the upload is not whole; resume it or send it again");
            }
            StoredBlob stored = writer.finish();
            writer.close();
            outcomes.finished(stored, modified, vouched);
            ended = true;
        } finally {
            cut();
        }
    }

    @Override
    public synchronized void cut() {
        if (ended) {
            return;
        }
        ended = true;
        try {
            writer.close();
            outcomes.cut(writer.intact());
        } catch (IOException | RuntimeException e) {
            LOG.warn("A cut upload stays open in the ledger until it is resumed: {}", e.toString());
        }
    }

    private void disorder(long intact) {
        outcomes.disordered(intact);
        inOrder = false;
    }

    private void requireOpen() throws IOException {
        if (ended) {
            throw new IOException("this upload was ended: its file was opened again, replaced or deleted");
        }
    }

    private void requireWithinLimit(long offset, long length) throws RefusedException {
        if (offset > sizeLimit - length) {
            throw RefusedException.tooLarge("the file", "file-size", sizeLimit);
        }
    }
}
