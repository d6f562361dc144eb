package io.batchgate.gateway.intake;

import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.store.Store;
import io.batchgate.message.Message;
import io.batchgate.naming.Arrival;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import io.batchgate.naming.UploadName;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The one way into the gateway, whatever the protocol. It holds the rules on names, rights and pairing. Names are given as
 * paths without a leading slash, and a system is one that has logged in.
 */
public final class Intake {
    private static final Duration UNFINISHED_LIFETIME = Duration.ofDays(7);

    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final Store store;
    private final Clock clock;
    private final Admission admission;
    private final OpenUploads uploads;

    private final HandoverWait handoverWait;
    private volatile boolean stopping;

    public Intake(Supplier<Settings> settings, Ledger ledger, Store store, Clock clock) {
        this.settings = settings;
        this.ledger = ledger;
        this.store = store;
        this.clock = clock;
        this.admission = new Admission(settings, clock);
        this.uploads = new OpenUploads(admission, ledger, store);
        this.handoverWait = new HandoverWait(ledger, () -> stopping);
    }

    /** Names who may read a large data file while it arrives. The listener must return at once. */
    public void onFastUpload(Consumer<GrowingUpload> listener) {
        uploads.onFastUpload(listener);
    }

    /** Starts an upload. It ends earlier ones of the same file, and never alters a version that a check has seen. */
    public UploadHandle open(Sender sender, String typed, WriteMode mode) throws IOException {
        UploadName name = admit(sender.system(), typed);
        store.requireSpace();
        if (!name.isControl()) {
            store.blobs().place().requireReachable();
        }
        handoverWait.beforeWriting(sender.system(), name);
        Optional<UploadHandle> handle = Optional.empty();
        List<DisplacedWriter> displaced = new ArrayList<>();
        for (int tries = 0; handle.isEmpty(); tries++) {
            ExistingUploads seen = ExistingUploads.confirmed(ledger, sender, name, tries);
            if (mode == WriteMode.NEW && seen.withSameName().isPresent()) {
                throw new FileAlreadyExistsException(typed);
            }
            handle = name.isControl()
                    ? Optional.of(uploads.openControl(seen, mode))
                    : uploads.openData(seen, mode, displaced);
        }
        return handle.get();
    }

    /** Gives an upload with a temporary name another name, in the place of whatever has it. */
    public void rename(Sender sender, String from, String to) throws IOException {
        Upload upload = listed(sender.system(), from).orElseThrow(() -> new NoSuchFileException(from));
        if (from.equals(to)) {
            return;
        }
        if (upload.kind() != Upload.Kind.TEMPORARY) {
            throw RefusedException.notAllowed(Message.of("intake.rename-not-temporary"));
        }
        UploadName name = admit(sender.system(), to);
        handoverWait.beforeWriting(sender.system(), name);
        // The temporary name may by now be that of the sender's next try.
        sender.liveness().confirm(upload.touched());
        byte[] control = name.isControl() ? readControl(upload) : new byte[0];
        Optional<List<Long>> replaced = Optional.empty();
        for (int tries = 0; replaced.isEmpty(); tries++) {
            ExistingUploads seen = ExistingUploads.confirmed(ledger, sender, name, tries);
            replaced = ledger.write(tx ->
                    seen.areUnchanged(tx) ? Optional.of(move(tx, sender, upload, name, control)) : Optional.empty());
        }
        replaced.get().forEach(uploads::end);
    }

    /** Takes a name out of a system's own view, and says whether it was there. Checked versions stay in force. */
    public boolean delete(Sender sender, String typed) throws IOException {
        Upload upload = listed(sender.system(), typed).orElse(null);
        if (upload != null) {
            handoverWait.beforeDeleting(upload);
            sender.liveness().confirm(upload.touched());
            if (!remove(upload, Message.of("intake.deleted", upload.name()))) {
                throw RefusedException.temporary(Message.of("intake.delete-overtaken"));
            }
        }
        return upload != null;
    }

    /** Refuses, before any byte moves, an upload whose size is known to be past its limit. */
    public void requireRoomFor(long bytes, boolean control) throws RefusedException {
        if (control && bytes > settings.get().limits().controlSize()) {
            throw RefusedException.controlTooLarge(settings.get().limits().controlSize());
        }
        if (bytes > settings.get().limits().fileSize()) {
            throw RefusedException.fileTooLarge(settings.get().limits().fileSize());
        }
    }

    /** The size of an upload as its sender is told it, and may resume from. */
    public long showSize(Upload upload) throws IOException {
        return uploads.showSize(upload);
    }

    /** The same for a name, of which a system may have no upload. */
    public long showSize(String system, String typed) throws IOException {
        Optional<Upload> upload = listed(system, typed);
        return upload.isPresent() ? showSize(upload.get()) : 0;
    }

    public boolean has(String system, String typed) {
        return listed(system, typed).isPresent();
    }

    /** Sets the time that a system sees on its upload, if it has one of this name. */
    public void setModified(String system, String typed, Instant time) {
        listed(system, typed)
                .ifPresent(upload -> ledger.change(tx -> tx.uploads().setModified(upload.id(), time)));
    }

    /** Succeeds for a folder that the system may write below. Folders are not stored, so there is nothing to make. */
    public void admitFolder(String system, String typed) throws RefusedException {
        admission.admitFolder(system, typed);
    }

    /** Marks as interrupted what was open at a crash. Only a gateway that is alone with its ledger may call it. */
    public void recover() throws IOException {
        for (Upload upload : ledger.read(tx -> tx.uploads().stillOpen())) {
            uploads.interrupt(upload, uploads.survivingSize(upload), null);
        }
    }

    /** Marks as interrupted an upload that was open on a gateway that is gone. */
    public void takeOver(Upload open) throws IOException {
        uploads.takeOver(open);
    }

    /** From now on, no new data file is begun at a port. A control file may still follow the data that is under way. */
    public void windDown() {
        stopping = true;
    }

    public void refuseIfStopping(String system, String typed) throws RefusedException {
        if (!stopping) {
            return;
        }
        UploadName name = admit(system, typed);
        if (!name.isControl() && !(name instanceof UploadName.Temporary)) {
            throw RefusedException.temporary(Message.of("intake.stopping"));
        }
    }

    /** Removes interrupted and temporary uploads that nobody came back for. */
    public void expire() {
        Instant limit = clock.instant().minus(UNFINISHED_LIFETIME);
        for (Upload upload : ledger.read(tx -> tx.uploads().unfinishedBefore(limit))) {
            if (upload.state() != Upload.State.OPEN) {
                remove(upload, Message.of("intake.upload-expired", upload.name()));
            }
        }
    }

    /** Says what a name stands for, if this system may write it. */
    public UploadName admit(String system, String typed) throws RefusedException {
        return admission.admit(system, typed);
    }

    /** The arrivals, for the worker that puts their pieces together. */
    public ArrivalIntake arrivals(LedgerTransaction tx) {
        return new ArrivalIntake(tx, admission);
    }

    public Handover handover(LedgerTransaction tx, PieceSet set) {
        return new Handover(tx, admission, store, set);
    }

    /** The files that a member of a bundle stands for. Throws if no feed takes it. */
    public List<FilePath> admitMember(Arrival bundle, String name) throws RefusedException {
        try {
            List<FilePath> files = admission.ownNames(bundle).filesOf(bundle, name, LocalDate.now(clock));
            for (FilePath path : files) {
                admission.requireLoadableExtent(path);
            }
            return files;
        } catch (NameException e) {
            throw RefusedException.of(e);
        }
    }

    /** Gives the ids of the uploads that made way. */
    private List<Long> move(LedgerTransaction tx, Sender sender, Upload upload, UploadName name, byte[] control) {
        if (!tx.uploads().get(upload.id()).equals(upload)) {
            throw new UncheckedIOException(RefusedException.temporary(Message.of("intake.rename-overtaken")));
        }
        UploadRemoval removal = new UploadRemoval(tx, store);
        if (name.isControl()) {
            removal.remove(upload);
            Pairing.controlClosed(tx, admission, sender, name, control, upload.modified());
        } else {
            ExistingUploads.listed(tx, upload.system(), name).ifPresent(removal::remove);
            Long fileId = uploads.track(tx, name);
            if (fileId != null) {
                removal.removeUnchecked(fileId, null);
                tx.lifecycle().startUpload(fileId, upload.id());
            }
            tx.uploads().rename(upload.id(), name, fileId);
            Pairing.dataClosed(tx, admission, sender, name, tx.uploads().get(upload.id()), null);
        }
        return removal.removed();
    }

    private byte[] readControl(Upload temporary) throws IOException {
        if (temporary.state() != Upload.State.CLOSED) {
            throw RefusedException.notAllowed(Message.of("intake.control-unfinished"));
        }
        requireRoomFor(temporary.bytes(), true);
        try (InputStream content = store.blobs().open(temporary.stored().blob())) {
            return content.readAllBytes();
        }
    }

    /** Says false, and leaves it, if it has been finished with other bytes since it was read. */
    private boolean remove(Upload upload, Message event) {
        boolean removed = ledger.write(tx -> {
            Upload current = tx.uploads().get(upload.id());
            if (current.state() == Upload.State.CLOSED && !Objects.equals(current.sha256(), upload.sha256())) {
                return false;
            }
            if (current.listed() && current.name().equals(upload.name())) {
                new UploadRemoval(tx, store).remove(current);
                new ArrivalIntake(tx, admission).removed(current);
                if (current.fileId() != null) {
                    tx.history().add(tx.files().get(current.fileId()), event);
                }
            }
            return true;
        });
        if (removed) {
            uploads.end(upload.id());
        }
        return removed;
    }

    private Optional<Upload> listed(String system, String typed) {
        int slash = typed.lastIndexOf('/');
        return ledger.read(tx ->
                tx.uploads().listed(system, typed.substring(0, Math.max(slash, 0)), typed.substring(slash + 1)));
    }
}
