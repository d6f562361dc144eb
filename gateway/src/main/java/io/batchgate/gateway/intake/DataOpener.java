package io.batchgate.gateway.intake;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Striped;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.BlobWriter;
import io.batchgate.gateway.store.Store;
import io.batchgate.naming.UploadName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** Opens data, or anything under a temporary name: afresh, where it was cut, or as a copy of a checked version. */
final class DataOpener {
    private final Ledger ledger;
    private final Store store;
    private final OpenUploads receivers;

    /** Keeps two openings of one file apart, from the ledger's commit until the earlier handle has ended. */
    private final Striped<Lock> folderLocks = Striped.lazyWeakLock(1024);

    /** What a transaction opened, the finished bytes that it starts from, and the uploads that it removed. */
    private record Opening(
            Upload upload, boolean resumed, @Nullable Upload original, List<Long> removed) {}

    DataOpener(Ledger ledger, Store store, OpenUploads receivers) {
        this.ledger = ledger;
        this.store = store;
        this.receivers = receivers;
    }

    /** Empty if an upload has been acknowledged that was not among those seen. */
    Optional<UploadHandle> open(ExistingUploads seen, WriteMode mode) throws IOException {
        boolean keeps = mode == WriteMode.KEEP || mode == WriteMode.APPEND;
        Lock lock = folderLocks.get(seen.name().folder());
        lock.lock();
        try {
            // It ends first, so that what it leaves is known.
            boolean tookOver = keeps && endEarlierHandle(seen.sender().system(), seen.name());
            Optional<Opening> opening = ledger.write(tx -> seen.areStillAll(tx)
                    ? Optional.of(begin(tx, seen.sender().system(), seen.name(), keeps))
                    : Optional.empty());
            // The earlier handle may have written since this client saw a size of 0, so then its offsets are meant as
            // sent.
            return opening.isEmpty()
                    ? Optional.empty()
                    : Optional.of(start(seen.sender(), opening.get(), mode == WriteMode.APPEND && !tookOver));
        } finally {
            lock.unlock();
        }
    }

    private boolean endEarlierHandle(String system, UploadName name) throws IOException {
        Upload earlier =
                ledger.read(tx -> ExistingUploads.listed(tx, system, name)).orElse(null);
        if (earlier == null) {
            return false;
        }
        // A handle may linger here although another gateway has taken the upload over.
        boolean endedHere = receivers.end(earlier.id());
        if (isOpenElsewhere(earlier)) {
            receivers.seize(earlier);
        }
        return endedHere || isOpenElsewhere(earlier);
    }

    private boolean isOpenElsewhere(Upload upload) {
        return upload.state() == Upload.State.OPEN && !upload.nodeId().equals(ledger.nodeId());
    }

    private Opening begin(LedgerTransaction tx, String system, UploadName name, boolean keeps) {
        UploadRemoval displacement = new UploadRemoval(tx, store);
        Optional<Upload> earlier = ExistingUploads.listed(tx, system, name);
        Upload resumed = earlier.filter(upload -> keeps && displacement.isUnchecked(upload))
                .orElse(null);
        if (resumed != null && isOpenElsewhere(resumed)) {
            throw new UncheckedIOException(
                    RefusedException.passing("the file was opened on another gateway just now; try again"));
        }
        Long fileId = receivers.track(tx, name);
        if (fileId != null) {
            displacement.removeUnchecked(fileId, earlier.orElse(null));
        }
        String writer = Upload.newWriter(ledger.nodeId());
        Upload upload;
        Upload original = null;
        if (resumed != null) {
            displacement.abandonVersion(resumed);
            tx.uploads().reopen(resumed.id(), writer);
            upload = tx.uploads().get(resumed.id());
        } else {
            if (earlier.isPresent() && keeps) {
                // It stays in the store, even as a mere repeat, since the new upload reads from it.
                original = earlier.get();
                tx.uploads().unlist(earlier.get().id());
            } else {
                earlier.ifPresent(displacement::remove);
            }
            upload = tx.uploads().open(system, name, fileId, store.newBlob(), writer);
        }
        if (fileId != null) {
            tx.files().setReceiving(fileId, upload.id());
        }
        return new Opening(upload, resumed != null, original, displacement.removed());
    }

    private UploadHandle start(Sender sender, Opening opening, boolean append) throws IOException {
        opening.removed().forEach(receivers::end);
        Upload upload = opening.upload();
        Blob blob = requireNonNull(upload.blob());
        BlobWriter writer;
        if (opening.resumed()) {
            writer = store.resume(blob, upload.intactSize(store));
        } else {
            writer = opening.original() == null
                    ? store.create(blob)
                    : store.derive(blob, opening.original().stored().blob());
        }
        return receivers.start(sender, upload, opening.original(), writer, append);
    }
}
