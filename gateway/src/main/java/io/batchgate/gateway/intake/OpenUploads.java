package io.batchgate.gateway.intake;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.MapMaker;
import com.google.common.util.concurrent.Striped;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.BlobWriter;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.store.UploadSpool;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.UploadName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The uploads that are open. It opens data afresh, where it was interrupted or as a copy, and ends earlier handles. */
final class OpenUploads {
    private final Admission admission;
    private final Ledger ledger;
    private final Store store;
    private final Map<Long, DataUpload> live = new ConcurrentHashMap<>();

    /** An entry goes once its client has let go of the handle. */
    private final Map<String, ControlUpload> liveControls =
            new MapMaker().weakValues().makeMap();

    /** Keeps two openings of one file apart, from the ledger's commit until the earlier handle has ended. */
    private final Striped<Lock> folderLocks = Striped.lazyWeakLock(1024);

    /** The ids of the unfinished uploads whose size this gateway has told since they were last opened here. */
    private final Cache<Long, Boolean> shown =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();

    private volatile Consumer<GrowingUpload> fastUploads = upload -> {};

    /** What a transaction opened, the finished bytes that it starts from, and the uploads that it removed. */
    private record Opening(
            Upload upload, boolean resumed, @Nullable Upload original, List<Long> removed) {
        /** If a power cut undoes such an opening, it has touched nothing but a file that the ledger does not know. */
        boolean isFirst() {
            return !resumed && original == null && removed.isEmpty();
        }
    }

    /** What this gateway has of an upload, under a new name in its spool. */
    private record Copy(Upload of, Blob blob) {
        boolean isOf(Upload upload) {
            return Objects.equals(of.blob(), upload.blob()) && of.state() == upload.state();
        }
    }

    OpenUploads(Admission admission, Ledger ledger, Store store) {
        this.admission = admission;
        this.ledger = ledger;
        this.store = store;
    }

    void onFastUpload(Consumer<GrowingUpload> listener) {
        fastUploads = listener;
    }

    Admission admission() {
        return admission;
    }

    Ledger ledger() {
        return ledger;
    }

    UploadSpool spool() {
        return store.spool();
    }

    /** A client that was told more than a takeover keeps would close the file without the rest. */
    long showSize(Upload upload) throws IOException {
        if (store.spool().isApart() && upload.state() != Upload.State.CLOSED) {
            shown.put(upload.id(), true);
        }
        return isOpenElsewhere(upload) ? survivingSize(upload) : upload.intactSize(store.spool());
    }

    /** Ends an earlier handle on the name. One on another gateway finds out when it closes. */
    UploadHandle openControl(ExistingUploads seen, WriteMode mode) throws RefusedException {
        UploadName name = seen.name();
        if (mode == WriteMode.APPEND
                && seen.withSameName().filter(earlier -> earlier.bytes() > 0).isPresent()) {
            throw RefusedException.notAllowed(Message.of("intake.control-appended"));
        }
        ControlUpload handle = new ControlUpload(admission, ledger, seen, name);
        ControlUpload earlier =
                liveControls.put(seen.sender().system() + "/" + name.folder() + "/" + name.name(), handle);
        if (earlier != null) {
            earlier.abort();
        }
        return handle;
    }

    /** Empty if an upload has been acknowledged that was not among those seen. Each try adds to {@code displaced}. */
    Optional<UploadHandle> openData(ExistingUploads seen, WriteMode mode, List<DisplacedWriter> displaced)
            throws IOException {
        boolean keeps = mode == WriteMode.KEEP || mode == WriteMode.APPEND;
        Lock lock = folderLocks.get(seen.name().folder());
        lock.lock();
        try {
            Optional<Upload> earlier =
                    ledger.read(tx -> ExistingUploads.listed(tx, seen.sender().system(), seen.name()));
            if (earlier.isPresent()) {
                if (keeps) {
                    requireKnownSize(earlier.get(), mode);
                }
                writerOf(earlier.get()).ifPresent(displaced::add);
            }
            // It ends first, so that what it leaves is known.
            boolean tookOver = keeps && earlier.isPresent() && endEarlierHandle(earlier.get());
            Optional<Copy> copy = keeps && store.spool().isApart() ? copyToResume(seen) : Optional.empty();
            Optional<Opening> opening = ledger.write(
                    tx -> seen.areUnchanged(tx)
                            ? begin(tx, seen.sender().system(), seen.name(), keeps, copy)
                            : Optional.empty(),
                    made -> made.filter(Opening::isFirst).isPresent());
            copy.filter(made -> opening.filter(Opening::resumed).isEmpty())
                    .ifPresent(unused -> store.spool().release(unused.blob()));
            if (opening.isEmpty()) {
                return Optional.empty();
            }
            shown.invalidate(opening.get().upload().id());
            Completeness completeness = new Completeness(
                    opening.get().upload().expectedBytes(),
                    admission.isProvenByCheck(seen.name()),
                    !keeps,
                    opening.get().original() != null,
                    displaced);
            // The earlier handle may have written since this client saw a size of 0, so its offsets count as sent.
            return Optional.of(start(seen, opening.get(), completeness, mode == WriteMode.APPEND && !tookOver));
        } finally {
            lock.unlock();
        }
    }

    /**
     * Each gateway has only its own part of an unfinished upload. A client that has not asked this one would continue
     * from the wrong place, or close a file that lacks its bytes.
     */
    private void requireKnownSize(Upload earlier, WriteMode mode) throws RefusedException {
        if (store.spool().isApart()
                && earlier.state() != Upload.State.CLOSED
                && shown.getIfPresent(earlier.id()) == null
                && (!store.spool().has(requireNonNull(earlier.blob()))
                        || (mode == WriteMode.APPEND && ledger.isShared()))) {
            throw RefusedException.temporary(Message.of("intake.size-not-asked"));
        }
    }

    /** An object is written once, so an upload that goes on does so under a new name. Empty if there is none to go on with. */
    private Optional<Copy> copyToResume(ExistingUploads seen) throws IOException {
        Upload earlier = ledger.read(
                        tx -> ExistingUploads.listed(tx, seen.sender().system(), seen.name())
                                .filter(new UploadRemoval(tx, store)::isUnchecked))
                .orElse(null);
        if (earlier == null) {
            return Optional.empty();
        }
        Blob old = requireNonNull(earlier.blob());
        Copy copy = new Copy(earlier, store.newBlob());
        boolean closed = earlier.state() == Upload.State.CLOSED;
        long size = earlier.intactSize(store.spool());
        try (SeekableByteChannel content =
                closed ? store.blobs().channel(old) : store.spool().channel(old)) {
            if (store.spool().copyStart(content, copy.blob(), size) < size) {
                store.spool().release(copy.blob());
                if (!closed) {
                    // What is damaged goes, so that the next try finds the size that is left.
                    store.spool().trim(old, size);
                }
                throw new MessageIOException(Message.of("store.shrunk"));
            }
        }
        return Optional.of(copy);
    }

    private Optional<DisplacedWriter> writerOf(Upload earlier) throws IOException {
        if (!isOpenElsewhere(earlier)) {
            return Optional.ofNullable(live.get(earlier.id())).map(DataUpload::asDisplaced);
        }
        // Its sender cannot be asked from here, and counts as connected for as long as its gateway is alive.
        return Optional.of(new DisplacedWriter(
                earlier.intactSize(store.spool()) > 0,
                earlier::expectedBytes,
                () -> ledger.read(tx -> tx.nodes().alive()).stream()
                        .anyMatch(node -> node.id().equals(earlier.nodeId()))));
    }

    private boolean endEarlierHandle(Upload earlier) throws IOException {

        // A handle may linger here although another gateway has taken the upload over.
        boolean endedHere = end(earlier.id());
        if (isOpenElsewhere(earlier)) {
            takeOver(earlier);
        }
        return endedHere || isOpenElsewhere(earlier);
    }

    private boolean isOpenElsewhere(Upload upload) {
        return upload.state() == Upload.State.OPEN && !upload.nodeId().equals(ledger.nodeId());
    }

    /** Empty if the upload to resume is not the one that was copied. */
    private Optional<Opening> begin(
            LedgerTransaction tx, String system, UploadName name, boolean keeps, Optional<Copy> copy) {
        UploadRemoval removal = new UploadRemoval(tx, store);
        Optional<Upload> earlier = ExistingUploads.listed(tx, system, name);
        Upload resumed =
                earlier.filter(upload -> keeps && removal.isUnchecked(upload)).orElse(null);
        if (resumed != null && isOpenElsewhere(resumed)) {
            throw new UncheckedIOException(RefusedException.temporary(Message.of("intake.opened-elsewhere")));
        }
        if (resumed != null
                && store.spool().isApart()
                && copy.filter(made -> made.isOf(resumed)).isEmpty()) {
            return Optional.empty();
        }
        Long fileId = track(tx, name);
        if (fileId != null) {
            removal.removeUnchecked(fileId, earlier.orElse(null));
        }
        String writer = Upload.newWriter(ledger.nodeId());
        Upload upload;
        Upload original = null;
        if (resumed != null) {
            tx.lifecycle().abandonVersionOf(resumed);
            tx.uploads().reopen(resumed.id(), writer);
            copy.ifPresent(made -> {
                tx.uploads().setBlob(resumed.id(), made.blob());
                LedgerTransaction.afterCommit(() -> store.discard(requireNonNull(resumed.blob())));
            });
            upload = tx.uploads().get(resumed.id());
        } else {
            if (earlier.isPresent() && keeps) {
                // It stays in the store, even as a mere repeat, since the new upload reads from it.
                original = earlier.get();
                tx.uploads().unlist(earlier.get().id());
            } else {
                earlier.ifPresent(removal::remove);
            }
            upload = tx.uploads().open(system, name, fileId, store.newBlob(), writer);
        }
        if (fileId != null) {
            tx.lifecycle().startUpload(fileId, upload.id());
        }
        if (name instanceof UploadName.Piece piece) {
            new ArrivalIntake(tx, admission).opened(upload, piece);
        }
        return Optional.of(new Opening(upload, resumed != null, original, removal.removed()));
    }

    private UploadHandle start(ExistingUploads seen, Opening opening, Completeness completeness, boolean append)
            throws IOException {
        opening.removed().forEach(this::end);
        Upload upload = opening.upload();
        Blob blob = requireNonNull(upload.blob());
        BlobWriter writer;
        if (opening.resumed()) {
            writer = store.spool().resume(blob, upload.intactSize(store.spool()));
        } else {
            writer = opening.original() == null ? store.spool().create(blob) : derive(upload, opening.original());
        }
        boolean readable = !opening.resumed()
                && opening.original() == null
                && store.spool().isReadableAsWritten()
                && seen.name() instanceof UploadName.Data data
                && !data.data().wrappers().isWrapped();
        GrowingUpload growing = new GrowingUpload(
                upload, store.blobs(), admission.clock(), readable ? fastUploads : GrowingUpload::abandon);
        DataUpload handle = new DataUpload(
                this, seen.sender(), seen.name(), growing, opening.original(), writer, completeness, append);
        live.put(upload.id(), handle);
        return handle;
    }

    /** Without a handle, nothing else would put the original back. */
    private BlobWriter derive(Upload upload, Upload original) throws IOException {
        try {
            return store.spool()
                    .derive(requireNonNull(upload.blob()), original.stored().blob());
        } catch (IOException e) {
            undoOpen(upload, original);
            throw e;
        }
    }

    /** Aborts this process's handle on an upload, and says whether there was one. */
    boolean end(long uploadId) {
        DataUpload handle = live.get(uploadId);
        if (handle != null) {
            handle.abort();
        }
        return handle != null;
    }

    /** For a finished file whose upload has passed to another writer. In an object store, that one has another name. */
    void discardUnclaimed(Blob blob) {
        if (store.spool().isApart()) {
            store.discard(blob);
        }
    }

    void forget(long uploadId) {
        live.remove(uploadId);
    }

    /** Keeps the intact start of an open upload, unless it has passed to another writer. */
    void interrupt(Upload upload, long intact, @Nullable Message refusal) throws IOException {
        if (!ledger.read(tx -> tx.uploads().isStillWriter(upload))) {
            return;
        }
        long kept = store.spool().trim(requireNonNull(upload.blob()), intact);
        ledger.change(tx -> {
            if (tx.uploads().isStillWriter(upload)) {
                tx.lifecycle().interruptUpload(upload.id(), kept, refusal);
            }
        });
    }

    /**
     * Interrupts an upload whose handle is in another process. That may still write, even after a long freeze, so the
     * upload goes on with a copy and leaves it the old file.
     */
    void takeOver(Upload open) throws IOException {
        Blob old = requireNonNull(open.blob());
        Blob copy = store.newBlob();
        long size = store.spool().copyStart(old, copy, survivingSize(open));
        ledger.change(tx -> {
            boolean taken = tx.uploads().isStillWriter(open);
            if (taken) {
                // Its writer tells the ledger before it writes out of order, which it may have done during the copy.
                long intact =
                        Objects.requireNonNullElse(tx.uploads().get(open.id()).intactBytes(), size);
                tx.lifecycle().interruptUpload(open.id(), Math.min(size, intact), null);
                tx.uploads().setBlob(open.id(), copy);
            }
            LedgerTransaction.afterCommit(() -> store.discard(taken ? old : copy));
        });
    }

    /** For an open upload whose gateway may have lost its power. */
    long survivingSize(Upload open) throws IOException {
        return store.spool().survivingSize(requireNonNull(open.blob()), open.intactSize(store.spool()));
    }

    /** Undoes an opening that changed nothing. */
    void undoOpen(Upload untouched, Upload original) {
        ledger.change(tx -> {
            if (tx.uploads().isStillWriter(untouched)) {
                new UploadRemoval(tx, store).remove(untouched);
                tx.uploads().relist(original.id());
                new ArrivalIntake(tx, admission).removed(original);
            }
        });
    }

    /** The id of the file that a data name stands for. A temporary name has none. */
    @Nullable
    Long track(LedgerTransaction tx, UploadName name) {
        if (!(name instanceof UploadName.Data data)) {
            return null;
        }
        FilePath path = data.data().path();
        return tx.files().track(path, admission.feedOf(path).id()).id();
    }
}
