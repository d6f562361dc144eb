package io.batchgate.gateway.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.naming.UploadName;
import io.batchgate.validator.control.BadControlException;
import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.control.ControlSyntax;
import io.batchgate.validator.control.DigestAlgorithm;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Brings a file's data and its control file together, and queues the check. It works inside a transaction. */
public final class Pairing {
    private Pairing() {}

    /** Makes a version of a data upload that has just been closed under its final name. */
    static void dataClosed(
            LedgerTransaction tx,
            Upload upload,
            TrackedFile file,
            FeedDefinition definition,
            @Nullable String vouchedSha256) {
        tx.files().setReceiving(file.id(), null);
        clearNotice(tx, file);
        Version version =
                tx.versions().add(file.id(), upload.id(), tx.definitions().keep(definition));
        for (Upload marker : tx.uploads().listedOf(file.id())) {
            // An empty control file says only that the data before it is whole.
            if (marker.kind() == Upload.Kind.MARKER) {
                withdrawControl(tx, marker);
                if (Objects.equals(file.controlId(), marker.id())) {
                    tx.versions()
                            .setMessage(
                                    version.id(),
                                    "waiting for the control file " + marker.name()
                                            + ": an empty one counts only after the data, and this one came before; send it again");
                }
            }
        }
        tx.history().add(file, "received " + upload.name() + ", " + upload.bytes() + " bytes");

        if (vouchedSha256 != null) {
            UploadName header = new UploadName.Control("(digest header)", file.path());
            long controlId = tx.uploads()
                    .addControl(
                            upload.system(),
                            header,
                            Upload.Kind.CONTROL,
                            file.id(),
                            ("sha256=" + vouchedSha256).getBytes(UTF_8),
                            upload.modified());
            tx.uploads().unlist(controlId);
            beginCheck(tx, version, controlId, false);
        } else if (definition.control() == null) {
            beginCheck(tx, version, null, false);
        } else {
            pair(tx, file.id(), true);
        }
    }

    static void controlClosed(LedgerTransaction tx, TrackedFile file, Upload control) {
        tx.files().setControl(file.id(), control.id());
        tx.history().add(file, "received " + control.name());

        pair(tx, file.id(), false);
    }

    /** Takes a control file out of its sender's listing. A check that already has it goes on. */
    static void withdrawControl(LedgerTransaction tx, Upload control) {
        tx.uploads().unlist(control.id());
        TrackedFile file = tx.files().get(requireNonNull(control.fileId()));
        if (Objects.equals(file.controlId(), control.id())) {
            tx.files().setControl(file.id(), null);
        }
    }

    /**
     * Has a version's data checked with another definition. A rejected one keeps its number. Any other stays as it is,
     * and its data comes in as a new version.
     */
    public static void recheck(LedgerTransaction tx, TrackedFile file, Version version, FeedDefinition definition) {
        long definitionId = tx.definitions().keep(definition);
        List<Version> versions = tx.versions().of(file.id());
        Version checked = version.state() == Version.State.REJECTED && version.equals(versions.get(versions.size() - 1))
                ? version
                : tx.versions().add(file.id(), tx.uploads().addCopy(version.uploadId(), file), definitionId);
        tx.versions().redefine(checked.id(), definitionId, definitionId != version.definitionId());
        if (Objects.equals(file.controlId(), version.controlId())) {
            tx.files().setControl(file.id(), null);
        }
        clearNotice(tx, file);
        beginCheck(tx, checked, version.controlId(), false);
    }

    /** Offers a version's control file, which did not match it, to the next data. A newer one has precedence. */
    public static void offerAgain(LedgerTransaction tx, Version mismatched) {
        Upload control = tx.uploads().get(requireNonNull(mismatched.controlId()));
        boolean newest = tx.files().get(mismatched.fileId()).controlId() == null
                && tx.versions().of(mismatched.fileId()).stream()
                        .noneMatch(other -> other.id() > mismatched.id() && other.controlId() != null);
        if (newest && control.listed() && control.kind() == Upload.Kind.CONTROL) {
            tx.files().setControl(mismatched.fileId(), control.id());
        }
    }

    /**
     * Has a version that newer data has overtaken checked again, if another control file came between the two. A
     * quicker check would have left that one to it.
     */
    public static boolean takeOwnControl(LedgerTransaction tx, Version mismatched) {
        Upload data = tx.uploads().get(mismatched.uploadId());
        List<Upload> later = tx.uploads().after(data.id(), mismatched.fileId());
        if (mismatched.controlId() == null || later.stream().noneMatch(each -> each.kind() == Upload.Kind.DATA)) {
            return false;
        }
        long tried = mismatched.controlId();
        Optional<Long> own = later.stream()
                .takeWhile(each -> each.kind() != Upload.Kind.DATA)
                .filter(control -> control.id() > tried && namesFit(control.name(), data.name()))
                .map(Upload::id)
                .max(Long::compare);
        own.ifPresent(controlId -> {
            if (controlId.equals(tx.files().get(mismatched.fileId()).controlId())) {
                tx.files().setControl(mismatched.fileId(), null);
            }
            tx.versions().beginCheck(mismatched.id(), controlId, false);
        });
        return own.isPresent();
    }

    /** Goes on after a check: with the next version in line, and with a control file that came meanwhile. */
    public static void checkEnded(LedgerTransaction tx, long fileId) {
        firstChecking(tx, fileId).ifPresent(next -> queue(tx, next));
        pair(tx, fileId, false);
    }

    /**
     * Whether a control file looks like one that was sent again for data that is already settled: it contradicts
     * nothing that is known of the accepted version, or of the last one.
     */
    public static boolean isRepeated(LedgerTransaction tx, TrackedFile file, long controlId) {
        List<Version> settled =
                tx.versions().of(file.id()).stream().filter(Version::isSettled).toList();
        return settled.stream()
                .filter(version -> Objects.equals(version.id(), file.acceptedId())
                        || version.id() == settled.get(settled.size() - 1).id())
                .anyMatch(version -> couldDescribe(tx, file, controlId, version));
    }

    /** Of two names for one path, whether the control file's is the data's plus a suffix, or the bare one. */
    public static boolean namesFit(String control, String data) {
        String name = control.toLowerCase(Locale.ROOT);
        return !name.contains(".txt.") || wrappersIn(name).equals(wrappersIn(data));
    }

    public static ControlStatement statement(byte[] control, FeedDefinition definition, Predicate<String> isOwnName)
            throws BadControlException {
        return ControlStatement.parse(
                control, Objects.requireNonNullElse(definition.control(), ControlSyntax.DEFAULT), isOwnName);
    }

    private static void clearNotice(LedgerTransaction tx, TrackedFile file) {
        if (file.notice() != null) {
            tx.files().setNotice(file.id(), null, false);
        }
    }

    private static boolean couldDescribe(LedgerTransaction tx, TrackedFile file, long controlId, Version version) {
        FeedDefinition definition = tx.definitions().of(version);
        Upload data = tx.uploads().get(version.uploadId());
        try {
            ControlStatement stated = statement(tx.uploads().content(controlId), definition, file.path()::isCalled);
            ControlStatement known = version.controlId() == null
                    ? ControlStatement.NOTHING
                    : statement(tx.uploads().content(version.controlId()), definition, file.path()::isCalled);
            return (stated.bytes() == null || stated.bytes() == data.bytes())
                    && (version.rows() == null || stated.fitsRows(version.rows()))
                    && agree(stated.digests(), Map.of(DigestAlgorithm.SHA256, requireNonNull(data.sha256())))
                    && agree(stated.digests(), known.digests())
                    && agree(stated.sums(), known.sums());
        } catch (BadControlException e) {
            return false;
        }
    }

    private static <K, V extends Comparable<V>> boolean agree(Map<K, V> stated, Map<K, V> known) {
        return stated.entrySet().stream()
                .allMatch(claim ->
                        known.getOrDefault(claim.getKey(), claim.getValue()).compareTo(claim.getValue()) == 0);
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
        boolean wantsControl = latest.state() == Version.State.WAITING
                || (latest.mismatched() && tx.uploads().get(latest.uploadId()).listed());
        if (wantsControl
                && !file.controlId().equals(latest.controlId())
                && isMeantFor(tx, tx.uploads().get(file.controlId()), latest)) {
            tx.files().setControl(fileId, null);
            beginCheck(tx, latest, file.controlId(), controlFirst);
        }
    }

    /** A control file may be ahead of data that is still to come under another of the file's names. */
    private static boolean isMeantFor(LedgerTransaction tx, Upload control, Version version) {
        Upload data = tx.uploads().get(version.uploadId());
        if (!namesFit(control.name(), data.name())) {
            return false;
        }
        String stem = data.name().substring(0, data.name().indexOf('.'));
        return control.kind() != Upload.Kind.MARKER
                || tx.uploads().unfinishedOf(data.system()).stream()
                        .noneMatch(draft -> draft.id() > data.id()
                                && draft.folder().equals(data.folder())
                                && draft.name().contains(stem + ".txt")
                                && !draft.name().contains(control.name()));
    }

    private static List<Boolean> wrappersIn(String name) {
        return List.of(name.contains(".gz"), name.contains(".pgp") || name.contains(".gpg"));
    }

    /** A path's uploads settle in the order of their acknowledgement, so only the first in line is queued. */
    private static void beginCheck(
            LedgerTransaction tx, Version version, @Nullable Long controlId, boolean controlFirst) {
        boolean first = firstChecking(tx, version.fileId()).isEmpty();
        tx.versions().beginCheck(version.id(), controlId, controlFirst);
        if (first) {
            queue(tx, version);
        }
    }

    public static Optional<Version> firstChecking(LedgerTransaction tx, long fileId) {
        return tx.versions().of(fileId).stream()
                .filter(version -> version.state() == Version.State.CHECKING)
                .findFirst();
    }

    private static void queue(LedgerTransaction tx, Version version) {
        tx.tasks().add(TaskQueue.Kind.CHECK, Long.toString(version.id()));
    }
}
