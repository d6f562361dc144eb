package io.batchgate.gateway.pipeline.checking;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.config.Limits;
import io.batchgate.gateway.ledger.ControlStatements;
import io.batchgate.gateway.pipeline.DataFiles;
import io.batchgate.message.Message;
import io.batchgate.validator.DataFile;
import io.batchgate.validator.RecordSizeGuard;
import io.batchgate.validator.Verdict;
import io.batchgate.validator.control.BadControlException;
import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.control.DigestAlgorithm;
import io.batchgate.validator.keys.Scratch;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.problem.RejectSink;
import io.batchgate.validator.rows.EarlyRows;
import io.batchgate.validator.rows.RowCounts;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** The check of one upload, from its control file to its last record. The gateway and {@code check} both run it. */
public record FileCheck(Submission submission, Limits limits, Workspace workspace, Clock clock) {
    /** From this size on, work that saves a pass over the file pays for its threads. */
    static final long LARGE = 8 << 20;

    /** Where a check puts what it makes. */
    public interface Workspace extends RejectSink {
        /** Keeps unwrapped content. */
        Submission.Bytes keep(InputStream content) throws IOException;

        Scratch scratch() throws IOException;

        /** Whether the file's source and date are only assumed, so that its header record may state others. */
        default boolean holdsSample() {
            return false;
        }

        /** Who wants this content's rows while they are being checked. */
        default EarlyRows earlyRows(Submission.Bytes content) {
            return EarlyRows.NONE;
        }

        /** Whether another thread has been reading the upload since before its end. */
        default boolean isReadEarly() {
            return false;
        }

        /** Waits for what that reading finds, with no control file. */
        default Optional<Verdict> earlyVerdict() throws IOException {
            return Optional.empty();
        }
    }

    /**
     * How a check ended.
     *
     * @param content the unwrapped bytes, if the check got that far
     */
    public record Result(Verdict verdict, Submission.@Nullable Bytes content) {}

    /** An accepted version, whose content needs no second look. */
    public record Known(
            String sha256,
            FeedDefinition definition,
            @Nullable RowCounts rows) {}

    /** Throws only for a fault of the gateway's own, which never rejects a file. */
    public Result run(@Nullable Known accepted) throws IOException {
        ControlStatement control = ControlStatement.NOTHING;
        if (submission.control() != null) {
            try {
                control = ControlStatements.parse(
                        submission.control().read(), submission.definition(), submission.isOwnName());
            } catch (BadControlException e) {
                return refused(Problem.ofFile(ProblemCode.BAD_CONTROL, Message.from(e)));
            }
        }
        return compareAndInspect(control, accepted);
    }

    /** A digest other than SHA-256 takes a pass of its own, unless the file is large enough to share the inspection's. */
    private Result compareAndInspect(ControlStatement control, @Nullable Known accepted) throws IOException {
        Submission.Bytes upload = submission.upload();
        List<DigestAlgorithm> digests = control.digestsToRead(upload.size());
        Result result = null;
        List<Problem> mismatches;
        if (upload.size() >= LARGE && !digests.isEmpty() && !workspace.isReadEarly()) {
            DigestedContent digested = new DigestedContent(upload, digests);
            result = unwrapped(
                    new Submission.Bytes(digested, upload.size(), upload.sha256()),
                    content -> inspect(content, control, accepted));
            mismatches = control.compareDigests(upload.size(), upload.sha256(), digested::finish);
        } else {
            mismatches = control.compareUpload(upload.size(), upload.sha256(), upload.content());
        }
        if (!mismatches.isEmpty()) {
            return new Result(Verdict.stopped(mismatches), wrappedContent(result));
        }
        return result == null ? unwrapped(upload, content -> inspect(content, control, accepted)) : result;
    }

    /** The content of data that has mismatched, by which the same data is known again in other wrappers. */
    private Submission.@Nullable Bytes wrappedContent(@Nullable Result inspected) throws IOException {
        if (!submission.name().wrappers().isWrapped()) {
            return null;
        }
        return (inspected == null ? unwrapped(submission.upload(), content -> passed(content, null)) : inspected)
                .content();
    }

    private Result unwrapped(Submission.Bytes upload, IOFunction<Submission.Bytes, Result> inspection)
            throws IOException {
        Submission.Bytes content;
        try {
            content = submission.name().wrappers().isWrapped() ? unwrap(upload) : upload;
        } catch (IOException e) {
            return refused(Unwrapping.problemOf(e));
        }
        return inspection.apply(content);
    }

    private Result inspect(Submission.Bytes content, ControlStatement control, @Nullable Known accepted)
            throws IOException {
        if (accepted != null && accepted.sha256().equals(content.sha256())) {
            boolean settled =
                    accepted.rows() == null || (control.sums().isEmpty() && control.fitsRows(accepted.rows()));
            Result compared = settled ? null : read(content, accepted.definition(), control, true, EarlyRows.NONE);
            // Only the control file is in question. Newer rules do not take back what was accepted.
            return compared != null
                            && compared.verdict().problems().stream()
                                    .anyMatch(problem ->
                                            problem.isControlMismatch() || problem.code() == ProblemCode.BAD_CONTROL)
                    ? compared
                    : passed(content, accepted.rows());
        }
        // The early reading has added up no sums, and has written no rejects file.
        Optional<Verdict> early = (control.sums().isEmpty() ? workspace.earlyVerdict() : Optional.<Verdict>empty())
                .filter(found -> found.accepted()
                        && found.problems().isEmpty()
                        && control.fitsRows(requireNonNull(found.rows())));
        if (early.isPresent()) {
            return new Result(early.get(), content);
        }
        boolean whole = submission.takenAsWhole()
                || control.provesWhole()
                || submission.name().wrappers().isWrapped();
        return read(content, submission.definition(), control, whole, workspace.earlyRows(content));
    }

    private Result read(
            Submission.Bytes content,
            FeedDefinition definition,
            ControlStatement control,
            boolean whole,
            EarlyRows early)
            throws IOException {
        Layout layout = definition.layout();
        if (layout == null) {
            return passed(content, null);
        }
        DataFile file =
                DataFiles.of(content.content(), layout, submission.name().path(), limits, workspace.scratch());
        return new Result(
                (workspace.holdsSample() ? file.asSample() : file).check(control, whole, workspace, early), content);
    }

    /** What is kept reaches nobody unless every wrapper has been read to its end, which is where they are proved. */
    private Submission.Bytes unwrap(Submission.Bytes upload) throws IOException {
        Layout layout = submission.definition().layout();
        return new Unwrapping(limits, submission.pgpKeys(), clock, workspace::keep)
                .read(
                        upload,
                        submission.name().wrappers(),
                        content -> workspace.keep(
                                layout == null
                                        ? content
                                        : RecordSizeGuard.around(content, layout.format(), limits.recordSize())));
    }

    private static Result passed(Submission.Bytes content, @Nullable RowCounts rows) {
        return new Result(Verdict.passed(rows), content);
    }

    public static Result refused(Problem problem) {
        return new Result(Verdict.stopped(List.of(problem)), null);
    }
}
