package io.batchgate.gateway.pipeline.checking;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.batchgate.gateway.intake.Pairing;
import io.batchgate.gateway.ledger.Alerts;
import io.batchgate.gateway.ledger.CheckResult;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.Store;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.rows.RowCounts;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Enters the end of one check in the ledger, with all that follows from it. It works inside a transaction. */
final class Settlement {
    private static final Set<ProblemCode> MISMATCHES = EnumSet.of(
            ProblemCode.SIZE_MISMATCH,
            ProblemCode.DIGEST_MISMATCH,
            ProblemCode.ROW_COUNT_MISMATCH,
            ProblemCode.TOTAL_MISMATCH);

    private static final int LONGEST_ALERT = 1000;

    private final LedgerTransaction tx;
    private final Store store;
    private final Version version;
    private final TrackedFile file;

    Settlement(LedgerTransaction tx, Store store, Version version) {
        this.tx = tx;
        this.store = store;
        this.version = version;
        this.file = tx.files().get(version.fileId());
    }

    /** Returns what the ledger kept of the findings. */
    CheckResult settle(CheckResult findings, Runnable beginSteps) {
        boolean passed = findings.verdict().accepted();
        CheckResult kept = CheckResult.NONE;
        if (passed && hasAcceptedContent(findings)) {
            record(Version.State.REPEATED, false, kept);
            tx.history().add(file, "it has the accepted version's content, so nothing changes");
            kept = restoreIfRemoved(findings);
        } else if (passed) {
            kept = findings;
            accept(findings);
            beginSteps.run();
        } else if (has(findings, MISMATCHES) && Pairing.takeOwnControl(tx, version)) {
            tx.history().add(file, "it is checked again, with the control file that followed it");
        } else if (has(findings, MISMATCHES) && usedRepeatedControl()) {
            waitForOwnControl();
        } else {
            kept = findings;
            reject(findings);
        }
        Pairing.checkEnded(tx, file.id());
        return kept;
    }

    /** No step runs again for bytes that come back after retention, but a load that lacked them goes on. */
    private CheckResult restoreIfRemoved(CheckResult findings) {
        Version accepted = tx.versions().get(requireNonNull(file.acceptedId()));
        if (!accepted.removed()) {
            return CheckResult.NONE;
        }
        tx.removals().restore(accepted, version, requireNonNull(findings.content()));
        tx.history().add(file, "version " + accepted.number() + " is in the store again");
        tx.steps().heldLoads(Subject.of(file.path().feed())).forEach(step -> StepSequence.reopen(tx, step));
        return new CheckResult(findings.verdict(), findings.content(), null);
    }

    private void alert(Alert.Kind kind, String message) {
        tx.alerts().raise(kind, Alerts.About.of(file), message);
    }

    private void accept(CheckResult findings) {
        int number = tx.versions().number(version);
        if (file.acceptedId() != null) {
            alert(
                    Alert.Kind.CORRECTED,
                    "version " + number + " takes the place of version "
                            + tx.versions().get(file.acceptedId()).number());
        }
        record(Version.State.ACCEPTED, false, findings);
        tx.files().setAccepted(file.id(), version.id());
        RowCounts rows = findings.verdict().rows();
        tx.history()
                .add(
                        file,
                        "accepted version " + number + (rows == null ? "" : ", " + rows.good() + " rows")
                                + (rows == null || rows.bad() == 0 ? "" : " and " + rows.bad() + " bad ones"));
        List<String> drift = findings.verdict().drift().stream()
                .map(each -> each.kind() + " " + each.column() + " on line " + each.line())
                .toList();
        drift.forEach(each -> tx.history().add(file, "drift: " + each));
        if (!drift.isEmpty()) {
            alert(Alert.Kind.DRIFT, Ascii.truncate(String.join("; ", drift), LONGEST_ALERT, "..."));
        }
    }

    private void reject(CheckResult findings) {
        int number = tx.versions().number(version);
        boolean mismatched = has(findings, MISMATCHES) || has(findings, Set.of(ProblemCode.UNTERMINATED));
        boolean badControl = has(findings, Set.of(ProblemCode.BAD_CONTROL));
        record(Version.State.REJECTED, mismatched || badControl, findings);
        Problem first = findings.verdict().problems().get(0);
        tx.history().add(file, "rejected version " + number + ": " + first.place());
        alert(Alert.Kind.REJECTED, "it is rejected: " + first.place());
        if (mismatched && version.controlId() != null) {
            Pairing.offerAgain(tx, version);
        }
    }

    private void waitForOwnControl() {
        tx.versions()
                .waitAgain(
                        version.id(),
                        "the control file that was there does not match this upload; waiting for its own, or the rest of the data");
        Pairing.offerAgain(tx, version);
        Upload upload = tx.uploads().get(version.uploadId());
        List<Version> versions = tx.versions().of(file.id());
        boolean overtaken = versions.get(versions.size() - 1).id() != version.id() || file.receivingId() != null;
        if (overtaken || !upload.listed()) {
            // A newer upload may still be reading from its bytes, so they stay.
            tx.versions().abandon(version.id());
            tx.uploads().unlist(upload.id());
        }
    }

    /** Also discards what an earlier check of this version, with another control file, left in the store. */
    private void record(Version.State state, boolean mismatched, CheckResult findings) {
        tx.versions().settle(version.id(), state, mismatched, findings);
        Blob uploaded = tx.uploads().get(version.uploadId()).blob();
        Stream.of(
                        version.rejects(),
                        version.content() == null ? null : version.content().blob())
                .filter(blob -> blob != null && !blob.equals(uploaded))
                .forEach(blob -> LedgerTransaction.afterCommit(() -> store.discard(requireNonNull(blob))));
    }

    private boolean hasAcceptedContent(CheckResult findings) {
        return file.acceptedId() != null
                && !version.rechecked()
                && requireNonNull(tx.versions().get(file.acceptedId()).content())
                        .sha256()
                        .equals(requireNonNull(findings.content()).sha256());
    }

    private boolean usedRepeatedControl() {
        return version.controlFirst()
                && version.controlId() != null
                && Pairing.isRepeated(tx, file, version.controlId());
    }

    private static boolean has(CheckResult findings, Set<ProblemCode> codes) {
        return findings.verdict().problems().stream().anyMatch(problem -> codes.contains(problem.code()));
    }
}
