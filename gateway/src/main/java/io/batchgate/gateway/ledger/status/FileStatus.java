package io.batchgate.gateway.ledger.status;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.ledger.FileSummary;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.Status;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.message.Message;
import io.batchgate.validator.problem.Problem;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The status of one file, and its cause, with no field value. It works inside a transaction. */
public record FileStatus(LedgerTransaction tx, ZoneId zone) {
    /** The summary of a file as it is now. It knows nothing of deadlines or skipped dates. */
    public FileSummary refresh(FileSummary summary) {
        if (summary.changed() == null) {
            return summary;
        }
        Receipt receipt = receipt(summary.fileId());
        Status status = statusOf(summary.fileId(), receipt, steps(summary.fileId(), receipt));
        return summary.with(
                status,
                status == summary.status() ? requireNonNull(summary.since()) : summary.changed(),
                tx.versions().of(summary.fileId()).stream()
                        .map(Version::received)
                        .findFirst()
                        .orElse(null));
    }

    /** The files that are unsettled by their summaries, and those that have changed since. */
    public Stream<FileSummary> unsettled(Instant forgetBefore) {
        return Stream.concat(
                tx.summaries().unsettled(forgetBefore).stream(),
                tx.summaries().stale(Integer.MAX_VALUE).stream().map(this::refresh));
    }

    /** What keeps a file from being done. */
    public Message obstacle(long fileId) {
        Receipt receipt = receipt(fileId);
        List<Receipt.StepReport> steps = steps(fileId, receipt);
        Status status = statusOf(fileId, receipt, steps);
        if (status == Status.REJECTED) {
            return receipt.message() != null
                    ? receipt.message()
                    : Message.of(
                            "ledger.file-rejected", receipt.problems().get(0).place());
        }
        if (status == Status.HELD && receipt.state() == Receipt.State.HELD) {
            Problem reason = receipt.problems().get(0).withoutValues();
            return Message.of("ledger.held", receipt.version(), reason.place(), reason.message());
        }
        return steps.stream()
                .filter(step -> !step.state().isOver())
                .map(step -> new Receipt.StepReport(
                                step.kind(),
                                step.name(),
                                isRetrying(step) ? Step.State.RETRYING : step.state(),
                                null,
                                step.message())
                        .describe())
                .findFirst()
                .or(() -> Optional.ofNullable(receipt.message()))
                .orElse(
                        receipt.state() == Receipt.State.EXPECTED
                                ? Message.of("ledger.not-arrived")
                                : Message.of("ledger.file-state", receipt.state()))
                .withoutValues();
    }

    private Receipt receipt(long fileId) {
        return new Receipts(tx, zone).of(tx.files().get(fileId));
    }

    /** A later upload that is waiting or rejected must not hide that the accepted version is not loaded. */
    private List<Receipt.StepReport> steps(long fileId, Receipt receipt) {
        return receipt.steps().isEmpty()
                ? new Receipts(tx, zone).currentSteps(tx.files().get(fileId))
                : receipt.steps();
    }

    private Status statusOf(long fileId, Receipt receipt, List<Receipt.StepReport> steps) {
        if (steps.stream().anyMatch(step -> step.state() == Step.State.FAILED)) {
            return Status.FAILED;
        }
        if (receipt.state() == Receipt.State.HELD || steps.stream().anyMatch(step -> step.state() == Step.State.HELD)) {
            return Status.HELD;
        }
        if (steps.stream().anyMatch(FileStatus::isRetrying)) {
            return Status.RETRYING;
        }
        if (receipt.state() == Receipt.State.REJECTED && hasRefusedCorrection(fileId)) {
            return steps.stream().allMatch(step -> step.state().isOver()) ? Status.DONE : Status.ACCEPTED;
        }
        // An upload has a message once it is interrupted, and a check once the gateway has had a fault with it.
        boolean stalled = receipt.message() != null;
        return switch (receipt.state()) {
            case EXPECTED, LATE -> Status.EXPECTED;
            case RECEIVING -> stalled ? Status.WAITING : Status.RECEIVING;
            case WAITING -> Status.WAITING;
            case CHECKING -> stalled ? Status.RETRYING : Status.CHECKING;
            case REJECTED -> Status.REJECTED;
            case HELD -> Status.HELD;
            case ACCEPTED -> Status.ACCEPTED;
            case FAILED -> Status.FAILED;
            case DONE -> receipt.version() == null ? Status.EXPECTED : Status.DONE;
        };
    }

    /** An operator who rejects a correction has chosen the earlier version, so nothing is left for a person to do. */
    private boolean hasRefusedCorrection(long fileId) {
        TrackedFile file = tx.files().get(fileId);
        return file.acceptedId() != null
                && new Receipts(tx, zone)
                        .latest(file)
                        .filter(version -> version.state() == VersionState.REFUSED)
                        .isPresent();
    }

    /** A step that runs again keeps the message of its last try. */
    private static boolean isRetrying(Receipt.StepReport step) {
        return step.state() == Step.State.RETRYING || (step.state() == Step.State.RUNNING && step.message() != null);
    }
}
