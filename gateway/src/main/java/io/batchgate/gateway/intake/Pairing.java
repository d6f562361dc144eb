package io.batchgate.gateway.intake;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.ledger.ControlStatements;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.message.Message;
import io.batchgate.naming.UploadName;
import io.batchgate.naming.Wrappers;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which control file belongs to which data, and so when a check begins. It works inside a transaction. */
public final class Pairing {
    private Pairing() {}

    /** Makes a version of an upload, if it is closed and has its final name. */
    static void dataClosed(
            LedgerTransaction tx,
            Admission admission,
            Sender sender,
            UploadName name,
            Upload upload,
            @Nullable String vouchedSha256) {
        if (name instanceof UploadName.Piece piece) {
            new ArrivalIntake(tx, admission).dataChanged(sender, upload, piece, vouchedSha256 != null);
        }
        if (upload.fileId() == null || upload.state() != Upload.State.CLOSED) {
            return;
        }
        TrackedFile file = tx.files().get(upload.fileId());
        sender.audit(tx, upload, List.of(file.path()));
        FeedDefinition definition = admission.feedOf(file.path()).definition();
        Version version = tx.lifecycle().receive(file, upload, definition);
        // An empty control file says only that the data before it is whole.
        for (Upload marker : tx.uploads().listedMarkersOf(file.id())) {
            tx.lifecycle().removeUpload(marker);
            if (Objects.equals(file.controlId(), marker.id())) {
                tx.lifecycle().explain(version.id(), Message.of("intake.marker-too-early", marker.name()));
            }
        }
        if (vouchedSha256 != null) {
            DigestHeader header = new DigestHeader(tx, tx.files().get(file.id()), definition, upload, vouchedSha256);
            tx.lifecycle().beginCheck(version, header.control(), false);
        } else if (definition.control() == null) {
            tx.lifecycle().beginCheck(version, null, false);
        } else if (file.controlId() != null) {
            pair(tx, file.id(), true);
        }
    }

    /** Lists a whole control file in the place of any with its name, and offers it to the data. */
    static void controlClosed(
            LedgerTransaction tx,
            Admission admission,
            Sender sender,
            UploadName typed,
            byte[] content,
            Instant modified) {
        if (!(typed instanceof UploadName.Control name)) {
            new ArrivalIntake(tx, admission).controlClosed(sender, (UploadName.Piece) typed, content, modified);
            return;
        }
        Feed feed = admission.feedOf(name.path());
        TrackedFile file = tx.files().track(name.path(), feed.id());
        ExistingUploads.listed(tx, sender.system(), name).ifPresent(tx.lifecycle()::removeUpload);
        Upload.Kind kind = ControlStatements.isEmpty(content, feed.definition(), name.path())
                ? Upload.Kind.MARKER
                : Upload.Kind.CONTROL;
        long id = tx.uploads().addControl(sender.system(), name, kind, file.id(), content, modified);
        sender.audit(tx, tx.uploads().get(id), List.of(file.path()));
        tx.lifecycle().offerControl(file.id(), id);
        tx.history().add(file, Message.of("intake.control-received", name.name()));
        pair(tx, file.id(), false);
    }

    /** Offers a version's control file, which did not match it, to the next data. A newer one has precedence. */
    public static void offerAgain(LedgerTransaction tx, Version mismatched) {
        Upload control = tx.uploads().get(requireNonNull(mismatched.controlId()));
        boolean newest = tx.files().get(mismatched.fileId()).controlId() == null
                && tx.versions().of(mismatched.fileId()).stream()
                        .noneMatch(other -> other.id() > mismatched.id() && other.controlId() != null);
        if (newest && control.listed() && control.kind() == Upload.Kind.CONTROL) {
            tx.lifecycle().offerControl(mismatched.fileId(), control.id());
        }
    }

    /**
     * Has a version that newer data has overtaken checked again, if another control file came between the two. A
     * quicker check would have left that one to it. An empty one counts only if the mismatch proves nothing about the data.
     */
    public static boolean takeOwnControl(LedgerTransaction tx, Version mismatched, boolean takesEmpty) {
        Upload data = tx.uploads().firstOf(mismatched);
        List<Upload> later = tx.uploads().after(data.id(), mismatched.fileId());
        if (mismatched.controlId() == null || later.stream().noneMatch(each -> each.kind() == Upload.Kind.DATA)) {
            return false;
        }
        long tried = mismatched.controlId();
        Optional<Long> own = later.stream()
                .takeWhile(each -> each.kind() != Upload.Kind.DATA)
                .filter(control -> control.id() > tried && fits(control.wrappers(), data.wrappers()))
                .filter(control -> takesEmpty || control.kind() != Upload.Kind.MARKER)
                .map(Upload::id)
                .max(Long::compare);
        own.ifPresent(controlId -> tx.lifecycle().beginCheck(mismatched, controlId, false));
        return own.isPresent();
    }

    /** Goes on after a check: with the next version in line, and with a control file that came meanwhile. */
    public static void checkEnded(LedgerTransaction tx, long fileId) {
        tx.checks().queueNext(fileId);
        pair(tx, fileId, false);
        // After a mismatch, pieces that came during the check can use the same control file.
        tx.arrivals().wakeIfAnnounced(fileId);
    }

    /** A control file names data in certain wrappers or, if its name is bare, in any. */
    public static boolean fits(@Nullable Wrappers named, @Nullable Wrappers data) {
        return named == null || named.equals(data);
    }

    private static void pair(LedgerTransaction tx, long fileId, boolean controlFirst) {
        TrackedFile file = tx.files().get(fileId);
        if (file.controlId() == null || file.receivingId() != null) {
            return;
        }
        List<Version> versions = tx.versions().of(fileId);
        if (versions.isEmpty()) {
            return;
        }
        Version latest = versions.get(versions.size() - 1);
        boolean wantsControl = latest.state() == VersionState.WAITING
                || (latest.mismatched() && tx.uploads().firstOf(latest).listed());
        if (wantsControl
                && !file.controlId().equals(latest.controlId())
                && isMeantFor(tx, file, tx.uploads().get(file.controlId()), latest)) {
            tx.lifecycle().beginCheck(latest, file.controlId(), controlFirst);
        }
    }

    /** A control file may be ahead of data that is still to come under another of the file's names. */
    private static boolean isMeantFor(LedgerTransaction tx, TrackedFile file, Upload control, Version version) {
        Upload data = tx.uploads().firstOf(version);
        if (!fits(control.wrappers(), data.wrappers())) {
            return false;
        }

        return control.kind() != Upload.Kind.MARKER
                || tx.uploads().unfinishedOf(data.system()).stream()
                        .noneMatch(draft -> draft.id() > data.id()
                                && (Objects.equals(draft.fileId(), file.id())
                                        || file.path().toString().equals(draft.draftOf())));
    }
}
