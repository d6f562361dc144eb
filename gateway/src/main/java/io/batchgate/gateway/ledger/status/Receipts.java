package io.batchgate.gateway.ledger.status;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.ledger.ControlStatements;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Wrappers;
import io.batchgate.validator.control.ControlSyntax;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Reads receipts off the ledger. They are never stored, so they cannot lag behind it. */
public record Receipts(LedgerTransaction tx, ZoneId zone) {

    /** Whether or not anything has come under the path. */
    public Receipt of(FilePath path, String feed) {
        return tx.files().find(path).map(this::of).orElseGet(() -> absent(path, feed));
    }

    private Receipt absent(FilePath path, String feed) {
        return Receipt.absent(
                path,
                feed,
                tx.overrides().isSkipped(Subject.of(path.feed()), path.folder().date()));
    }

    public Receipt of(TrackedFile file) {
        if (file.receivingId() != null) {
            Upload upload = tx.uploads().get(file.receivingId());
            if (upload.arrival() != null && upload.state() == Upload.State.CLOSED) {
                Message note = tx.arrivals().note(upload.arrival());
                return Receipt.bare(
                        file.path(),
                        file.feed(),
                        note == null ? Receipt.State.CHECKING : Receipt.State.WAITING,
                        note,
                        List.of());
            }
            Message message = upload.state() == Upload.State.INTERRUPTED
                    ? Objects.requireNonNullElse(
                            upload.refusal(), Message.of("ledger.receipt-interrupted", upload.bytes()))
                    : null;
            return Receipt.bare(file.path(), file.feed(), Receipt.State.RECEIVING, message, List.of());
        }
        Optional<Step> deriving = tx.steps().derivingOf(file.id());
        if (deriving.isPresent()) {
            return whileDeriving(file, deriving.get());
        }
        if (file.notice() != null) {
            return withoutData(file, file.notice());
        }
        List<Version> versions = tx.versions().of(file.id());
        Optional<Version> shown = shown(file, versions);
        if (awaitsData(file, shown)) {
            Message message = Message.of("ledger.awaits-data", file.path().fileName());
            return Receipt.bare(file.path(), file.feed(), Receipt.State.WAITING, message, List.of());
        }
        return shown.filter(version -> version.state() != VersionState.WITHDRAWN)
                .map(version -> of(file, version, versions))
                .orElseGet(() -> absent(file.path(), file.feed()));
    }

    /** The steps in force. They are an earlier version's while the receipt speaks of one that is not accepted. */
    public List<Receipt.StepReport> currentSteps(TrackedFile file) {
        return reports(
                file, tx.steps().of(file.id()).stream().filter(Step::current).toList());
    }

    /** The system that sent what a file's receipt describes. */
    public Optional<String> senderOf(TrackedFile file) {
        List<Version> versions = tx.versions().of(file.id());
        Long uploadId = file.receivingId();
        if (uploadId == null && awaitsData(file, shown(file, versions))) {
            uploadId = file.controlId();
        } else if (uploadId == null && !versions.isEmpty()) {
            uploadId = tx.uploads().firstOf(versions.get(versions.size() - 1)).id();
        }
        return Optional.ofNullable(uploadId).map(id -> tx.uploads().get(id).system());
    }

    /** The rejects file that goes with a file's receipt. */
    public Optional<Blob> rejects(TrackedFile file) {
        Optional<Version> shown = shown(file, tx.versions().of(file.id()));
        return shown.filter(version -> version.state() != VersionState.CHECKING && !version.removed())
                .filter(version -> file.receivingId() == null && !awaitsData(file, shown))
                .map(Version::rejects);
    }

    /** The version that a file's receipt describes, or did before a withdrawal or a new upload. */
    public Optional<Version> latest(TrackedFile file) {
        List<Version> versions = tx.versions().of(file.id());
        // A withdrawn repeat has no number.
        return shown(
                file,
                versions.stream()
                        .filter(version -> version.state() != VersionState.WITHDRAWN || version.number() != null)
                        .toList());
    }

    /** The number that the receipt gives a version. */
    public int number(TrackedFile file, Version version) {
        return number(file, version, tx.versions().of(file.id()));
    }

    /** The version that a receipt describes: the latest, or the held or accepted one if the latest only repeats it. */
    private Optional<Version> shown(TrackedFile file, List<Version> versions) {
        Version latest = versions.stream()
                .filter(version -> version.state() != VersionState.SUPERSEDED)
                .reduce((older, newer) -> newer)
                .orElse(null);
        if (latest == null) {
            return Optional.empty();
        }
        Optional<Version> held = versions.stream()
                .filter(version -> version.state() == VersionState.HELD)
                .findFirst();
        if (latest.state() == VersionState.REPEATED && held.isPresent()) {
            return held;
        }
        if (file.acceptedId() == null) {
            return Optional.of(latest);
        }
        boolean repeats = latest.state() == VersionState.REPEATED
                || (latest.state() == VersionState.WAITING && repeatsAccepted(file, latest, versions));
        return Optional.of(repeats ? tx.versions().get(file.acceptedId()) : latest);
    }

    private boolean repeatsAccepted(TrackedFile file, Version latest, List<Version> versions) {
        if (file.acceptedId() == null
                || versions.stream()
                        .anyMatch(other -> other.id() < latest.id() && other.state() == VersionState.CHECKING)) {
            return false;
        }
        Version accepted = tx.versions().get(file.acceptedId());
        String sha256 = tx.uploads().firstOf(latest).sha256();
        return Objects.equals(sha256, requireNonNull(accepted.content()).sha256())
                || Objects.equals(sha256, tx.uploads().firstOf(accepted).sha256());
    }

    private boolean awaitsData(TrackedFile file, Optional<Version> shown) {
        Long controlId = file.controlId();
        if (controlId == null || shown.isEmpty()) {
            return controlId != null;
        }
        Version version = shown.get();
        if (version.mismatched()) {
            return !controlId.equals(version.controlId());
        }
        return version.isSettled() && !ControlStatements.isRepeated(tx, file, controlId);
    }

    private Receipt of(TrackedFile file, Version version, List<Version> versions) {
        Upload upload = tx.uploads().firstOf(version);
        boolean plain = Wrappers.NONE.equals(upload.wrappers()) && upload.kind() != Upload.Kind.STAND_IN;
        StoredBlob content = version.content() == null && plain ? upload.stored() : version.content();
        boolean judged = !version.isArriving();
        List<Step> steps = tx.steps().of(file.id()).stream()
                .filter(step -> step.current() && step.versionId() == version.id())
                .toList();
        return new Receipt(
                file.path(),
                file.feed(),
                number(file, version, versions),
                state(version, steps),
                version.state() == VersionState.WAITING && version.message() == null
                        ? awaitedControl(version, upload)
                        : version.message(),
                version.received().truncatedTo(ChronoUnit.SECONDS).atZone(zone).toOffsetDateTime(),
                content == null ? null : content.bytes(),
                content == null ? null : content.sha256(),
                judged ? version.rows() : null,
                judged ? version.stripped() : 0,
                judged ? tx.versions().problems(version.id()) : List.of(),
                judged ? tx.versions().drift(version.id()) : List.of(),
                reports(file, steps));
    }

    /** A version's number or, until its check has ended, the one that it is likely to get. */
    private int number(TrackedFile file, Version version, List<Version> versions) {
        if (version.number() != null) {
            return version.number();
        }
        if (file.acceptedId() != null && repeatsAccepted(file, version, versions)) {
            return requireNonNull(tx.versions().get(file.acceptedId()).number());
        }
        return (int) versions.stream()
                .filter(other -> other.number() != null || other.state() != VersionState.REPEATED)
                .count();
    }

    private Message awaitedControl(Version version, Upload upload) {
        ControlSyntax control = requireNonNull(tx.definitions().of(version).control());
        return Message.of("ledger.awaits-control", upload.name() + control.suffix());
    }

    /** It says nothing of the original, whose size, digest and problems are not the target's to see. */
    private Receipt whileDeriving(TrackedFile file, Step deriving) {
        List<Receipt.StepReport> steps = currentSteps(file);
        Receipt.State state = steps.stream().anyMatch(step -> step.state() == Step.State.FAILED)
                ? Receipt.State.FAILED
                : deriving.state() == Step.State.HELD ? Receipt.State.WAITING : Receipt.State.CHECKING;
        return Receipt.bare(
                file.path(), file.feed(), state, state == Receipt.State.CHECKING ? null : deriving.message(), steps);
    }

    /** For a file that was withdrawn, or whose extract has not come yet. */
    private Receipt withoutData(TrackedFile file, Message notice) {
        List<Step> unloading = tx.steps().of(file.id()).stream()
                .filter(step -> step.current() && step.kind() == Step.Kind.UNLOAD)
                .toList();
        boolean failed = file.noticeFailed() || unloading.stream().anyMatch(step -> step.state() == Step.State.FAILED);
        Receipt.State state = failed ? Receipt.State.FAILED : Receipt.State.EXPECTED;
        return Receipt.bare(file.path(), file.feed(), state, notice, reports(file, unloading));
    }

    private static Receipt.State state(Version version, List<Step> steps) {
        return switch (version.state()) {
            case WAITING -> Receipt.State.WAITING;
            case CHECKING -> Receipt.State.CHECKING;
            case REJECTED, REFUSED -> Receipt.State.REJECTED;
            case HELD -> Receipt.State.HELD;
            case ACCEPTED ->
                steps.stream().anyMatch(step -> step.state() == Step.State.FAILED)
                        ? Receipt.State.FAILED
                        : steps.stream().allMatch(step -> step.state().isOver())
                                ? Receipt.State.DONE
                                : Receipt.State.ACCEPTED;
            case REPEATED, SUPERSEDED, WITHDRAWN, ABANDONED ->
                throw new IllegalStateException("no receipt describes " + version);
        };
    }

    private Receipt.StepReport report(TrackedFile file, Step step) {
        boolean paused = step.state() == Step.State.PENDING
                && tx.overrides().isPaused(Subject.of(file.path().feed()));
        return step.report(paused ? Message.of("ledger.feed-paused") : step.message());
    }

    private List<Receipt.StepReport> reports(TrackedFile file, List<Step> steps) {
        return steps.stream().map(step -> report(file, step)).toList();
    }
}
