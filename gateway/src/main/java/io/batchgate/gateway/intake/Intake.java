package io.batchgate.gateway.intake;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Striped;
import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.settings.Feed;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.SystemSettings;
import io.batchgate.gateway.settings.Target;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.BlobWriter;
import io.batchgate.gateway.store.Store;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import io.batchgate.naming.SourceNames;
import io.batchgate.naming.UploadName;
import io.batchgate.validator.control.BadControlException;
import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.problem.ProblemCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one way into the gateway, whatever the protocol. It holds the rules on names and rights. Names are given as
 * {@code SRC/DATE/TGT/name}, and a system is one that has logged in.
 */
public final class Intake {
    private static final Duration UNFINISHED_LIFETIME = Duration.ofDays(7);

    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final Store store;
    private final Clock clock;
    private final Receivers receivers;
    private volatile boolean stopping;

    /** Keeps two openings of one file apart, from the ledger's commit until the earlier handle has ended. */
    private final Striped<Lock> folderLocks = Striped.lazyWeakLock(1024);

    /** What a transaction opened, the finished bytes that it starts from, and the uploads that it removed. */
    private record Opening(
            Upload upload, boolean resumed, @Nullable Upload original, List<Long> removed) {}

    public Intake(Supplier<Settings> settings, Ledger ledger, Store store, Clock clock) {
        this.settings = settings;
        this.ledger = ledger;
        this.store = store;
        this.clock = clock;
        this.receivers = new Receivers(settings, ledger, store, clock);
    }

    /** Starts an upload. It ends earlier ones of the same file, and never alters a version that a check has seen. */
    public Receiver open(String system, String typed, WriteMode mode) throws IOException {
        UploadName name = admit(system, typed);
        store.requireSpace();
        if (mode == WriteMode.NEW && listed(system, name).isPresent()) {
            throw new FileAlreadyExistsException(typed);
        }
        if (name instanceof UploadName.Control control) {
            return openControl(system, control, mode);
        }
        Upload acknowledged = ledger.isShared() ? awaitingCheck(system, name).orElse(null) : null;
        if (acknowledged == null) {
            return openInTurn(system, name, mode);
        }
        return receivers.defer(
                system, name, new DeferredReceiver(mode == WriteMode.REPLACE ? 0 : acknowledged.bytes(), () -> {
                    if (listed(system, name)
                            .filter(now -> now.id() == acknowledged.id()
                                    && Objects.equals(now.sha256(), acknowledged.sha256()))
                            .isEmpty()) {
                        throw DataReceiver.ended();
                    }
                    return openInTurn(system, name, mode);
                }));
    }

    /** Checked data needs no shield, and must give way at once: a sender that resumes by size would build on it. */
    private Optional<Upload> awaitingCheck(String system, UploadName name) {
        return ledger.read(books -> listed(books, system, name)
                .filter(earlier ->
                        earlier.state() == Upload.State.CLOSED && new Displacement(books, store).isUnchecked(earlier)));
    }

    private Receiver openInTurn(String system, UploadName name, WriteMode mode) throws IOException {
        Lock lock = folderLocks.get(name.folder());
        lock.lock();
        try {
            return openData(system, name, mode);
        } finally {
            lock.unlock();
        }
    }

    /** Gives an upload with a temporary name another name, in the place of whatever has it. */
    public void rename(String system, String from, String to) throws IOException {
        Upload upload = listed(system, from).orElseThrow(() -> new NoSuchFileException(from));
        if (from.equals(to)) {
            return;
        }
        if (upload.kind() != Upload.Kind.TEMPORARY) {
            throw Refusal.notAllowed("only a temporary name (.tmp, .part, .partial, .filepart, or a leading dot) can be"
                    + " renamed; send the file again under its new name");
        }
        UploadName name = admit(system, to);
        byte[] control = name instanceof UploadName.Control ? readControl(upload) : new byte[0];
        Optional<List<Long>> removed = ledger.write(books -> {
            if (!books.uploads().get(upload.id()).equals(upload)) {
                return Optional.empty();
            }
            Displacement displacement = new Displacement(books, store);
            if (name instanceof UploadName.Control controlName) {
                displacement.remove(upload);
                takeControl(books, system, controlName, control, upload.modified());
            } else {
                listed(books, system, name).ifPresent(displacement::remove);
                Long fileId = track(books, name, displacement, null);
                books.uploads().rename(upload.id(), name, fileId);
                if (fileId != null) {
                    books.files().setReceiving(fileId, upload.id());
                }
                receivers.offer(books, upload.id(), null);
            }
            return Optional.of(displacement.removed());
        });
        removed.orElseThrow(() -> new IOException("the upload changed while it was being renamed"))
                .forEach(receivers::end);
    }

    /** Takes a name out of a system's own view, and says whether it was there. Checked versions stay in force. */
    public boolean delete(String system, String typed) {
        Optional<Upload> upload = listed(system, typed);
        upload.ifPresent(found -> remove(found, "deleted " + found.name() + " from its sender's view"));
        return upload.isPresent();
    }

    /** Refuses, before any byte moves, an upload whose size is known to be past its limit. */
    public void requireRoomFor(long bytes, boolean control) throws Refusal {
        if (control && bytes > settings.get().limits().controlSize()) {
            throw Refusal.tooLarge(
                    "the control file", "control-size", settings.get().limits().controlSize());
        }
        if (bytes > settings.get().limits().fileSize()) {
            throw Refusal.tooLarge(
                    "the file", "file-size", settings.get().limits().fileSize());
        }
    }

    public boolean has(String system, String typed) {
        return listed(system, typed).isPresent();
    }

    /** Sets the time that a system sees on its upload, if it has one of this name. */
    public void setModified(String system, String typed, Instant time) {
        listed(system, typed)
                .ifPresent(upload -> ledger.change(books -> books.uploads().setModified(upload.id(), time)));
    }

    /** Succeeds for a folder that the system may write below. Folders are not stored, so there is nothing to make. */
    public void admitFolder(String system, String typed) throws Refusal {
        try {
            namesFor(system, typed).admitFolder(typed, LocalDate.now(clock));
        } catch (NameException e) {
            throw Refusal.of(e);
        }
    }

    /** Marks as cut what was open at a crash. Only a gateway that is alone with its ledger may call it. */
    public void recover() throws IOException {
        for (Upload upload : ledger.read(books -> books.uploads().stillOpen())) {
            receivers.cut(upload, upload.intactSize(store));
        }
    }

    /** Marks as cut an upload that was open on a gateway that is gone. */
    public void seize(Upload open) throws IOException {
        receivers.seize(open);
    }

    /** From now on, no new data file is begun at a port. A control file may still follow the data that is under way. */
    public void windDown() {
        stopping = true;
    }

    public void refuseIfStopping(String system, String typed) throws Refusal {
        if (stopping && admit(system, typed) instanceof UploadName.Data) {
            throw Refusal.passing("the gateway is stopping; send this file again in a moment");
        }
    }

    /** Removes cut and temporary uploads that nobody came back for. */
    public void expire() {
        Instant limit = clock.instant().minus(UNFINISHED_LIFETIME);
        for (Upload upload : ledger.read(books -> books.uploads().unfinishedBefore(limit))) {
            if (upload.state() != Upload.State.OPEN) {
                remove(upload, "the cut upload " + upload.name() + " has expired");
            }
        }
    }

    private SourceNames namesFor(String system, String typed) {
        String source = typed.split("/", 2)[0].toUpperCase(Locale.ROOT);
        Settings now = settings.get();
        SystemSettings login = now.systems().get(system);
        return now.feeds().namesOf(login != null && login.sources().contains(source) ? source : system);
    }

    /** Says what a name stands for, if this system may write it. */
    public UploadName admit(String system, String typed) throws Refusal {
        try {
            UploadName name = namesFor(system, typed).admit(typed, LocalDate.now(clock));
            if (name instanceof UploadName.Data data
                    && data.data().encrypted()
                            != (settings.get().sealOf(system, name.folder().source()) != null)) {
                throw data.data().encrypted()
                        ? Refusal.encrypted(system)
                        : Refusal.notAllowed(
                                "this system's files must be encrypted to the gateway and signed, and so end in .pgp or .gpg");
            }
            if (name instanceof UploadName.Data data
                    && data.data().path().extent() == Extent.ADD
                    && settings.get()
                            .feeds()
                            .targetOf(data.data().path())
                            .map(Target::load)
                            .filter(load -> load.mode() == Target.Mode.REPLACE)
                            .isPresent()) {
                throw new Refusal(
                        ProblemCode.UNKNOWN_FEED,
                        "each of this feed's files replaces its table, so it takes only the extent ALL, not ADD");
            }
            return name;
        } catch (NameException e) {
            throw Refusal.of(e);
        }
    }

    private Receiver openData(String system, UploadName name, WriteMode mode) throws IOException {
        boolean keeps = mode == WriteMode.KEEP || mode == WriteMode.APPEND;
        Optional<Upload> earlier = keeps ? listed(system, name) : Optional.empty();
        // It ends first, so that what it leaves is known.
        boolean tookOver = earlier.isPresent() && receivers.end(earlier.get().id());
        if (earlier.isPresent() && !tookOver && isOpenElsewhere(earlier.get())) {
            receivers.seize(earlier.get());
            tookOver = true;
        }
        Opening opening = ledger.write(books -> begin(books, system, name, keeps));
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
        // The earlier handle may have written since this client saw a size of 0, so then its offsets are meant as sent.
        return receivers.start(upload, opening.original(), writer, mode == WriteMode.APPEND && !tookOver);
    }

    private boolean isOpenElsewhere(Upload upload) {
        return upload.state() == Upload.State.OPEN && !upload.nodeId().equals(ledger.nodeId());
    }

    private Opening begin(Books books, String system, UploadName name, boolean keeps) {
        Displacement displacement = new Displacement(books, store);
        Optional<Upload> earlier = listed(books, system, name);
        Upload resumed = earlier.filter(upload -> keeps && displacement.isUnchecked(upload))
                .orElse(null);
        if (resumed != null && isOpenElsewhere(resumed)) {
            throw new UncheckedIOException(
                    Refusal.passing("the file was opened on another gateway just now; try again"));
        }
        Long fileId = track(books, name, displacement, resumed == null ? earlier.orElse(null) : resumed);
        String writer = Upload.newWriter(ledger.nodeId());
        Upload upload;
        Upload original = null;
        if (resumed != null) {
            displacement.abandonVersion(resumed);
            books.uploads().reopen(resumed.id(), writer);
            upload = books.uploads().get(resumed.id());
        } else {
            if (earlier.isPresent() && keeps) {
                // It stays in the store, even as a mere repeat, since the new upload reads from it.
                original = earlier.get();
                books.uploads().unlist(earlier.get().id());
            } else {
                earlier.ifPresent(displacement::remove);
            }
            upload = books.uploads().open(system, name, fileId, store.newBlob(), writer);
        }
        if (fileId != null) {
            books.files().setReceiving(fileId, upload.id());
        }
        return new Opening(upload, resumed != null, original, displacement.removed());
    }

    /** The id of the file that a data name stands for, whose other unchecked data gives way. */
    private @Nullable Long track(Books books, UploadName name, Displacement displacement, @Nullable Upload except) {
        if (!(name instanceof UploadName.Data data)) {
            return null;
        }
        FilePath path = data.data().path();
        long fileId = books.files().track(path, feedOf(path).id()).id();
        displacement.removeUnchecked(fileId, except);
        return fileId;
    }

    private Receiver openControl(String system, UploadName.Control name, WriteMode mode) throws IOException {
        if (mode == WriteMode.APPEND
                && listed(system, name).filter(earlier -> earlier.bytes() > 0).isPresent()) {
            throw Refusal.notAllowed("a control file cannot be appended to; send it whole");
        }
        return receivers.startControl(
                system,
                name,
                (content, modified) -> ledger.change(books ->
                        takeControl(books, system, name, content, modified == null ? clock.instant() : modified)));
    }

    private byte[] readControl(Upload temporary) throws IOException {
        if (temporary.state() != Upload.State.CLOSED) {
            throw Refusal.notAllowed("this control file was cut or is still open; send it whole, then rename it");
        }
        requireRoomFor(temporary.bytes(), true);
        return Files.readAllBytes(store.path(temporary.stored().blob()));
    }

    private void takeControl(Books books, String system, UploadName.Control name, byte[] content, Instant modified) {
        Feed feed = feedOf(name.path());
        TrackedFile file = books.files().track(name.path(), feed.id());
        listed(books, system, name).ifPresent(earlier -> Pairing.withdrawControl(books, earlier));
        Upload.Kind kind = statesNothing(content, feed, name.path()) ? Upload.Kind.MARKER : Upload.Kind.CONTROL;
        Pairing.controlClosed(
                books, file, books.uploads().addControl(system, name, kind, file.id(), content, modified));
    }

    private static boolean statesNothing(byte[] control, Feed feed, FilePath path) {
        try {
            return Pairing.statement(control, feed.definition(), path::isCalled).equals(ControlStatement.NOTHING);
        } catch (BadControlException e) {
            return false;
        }
    }

    private void remove(Upload upload, String event) {
        ledger.change(books -> {
            Upload current = books.uploads().get(upload.id());
            if (current.listed() && current.name().equals(upload.name())) {
                new Displacement(books, store).remove(current);
                if (current.fileId() != null) {
                    books.history().add(books.files().get(current.fileId()), event);
                }
            }
        });
        receivers.end(upload.id());
    }

    private Feed feedOf(FilePath admitted) {
        return Receivers.feedOf(settings.get(), admitted);
    }

    private Optional<Upload> listed(String system, String typed) {
        int slash = typed.lastIndexOf('/');
        return ledger.read(books ->
                books.uploads().listed(system, typed.substring(0, Math.max(slash, 0)), typed.substring(slash + 1)));
    }

    private Optional<Upload> listed(String system, UploadName name) {
        return ledger.read(books -> listed(books, system, name));
    }

    private static Optional<Upload> listed(Books books, String system, UploadName name) {
        return books.uploads().listed(system, name.folder().toString(), name.name());
    }
}
