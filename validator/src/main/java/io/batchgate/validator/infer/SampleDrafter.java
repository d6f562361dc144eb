package io.batchgate.validator.infer;

import io.batchgate.message.Message;
import io.batchgate.validator.DataFile;
import io.batchgate.validator.RawRecord;
import io.batchgate.validator.ReadLimits;
import io.batchgate.validator.Verdict;
import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.layout.LayoutException;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.RejectSink;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.rows.EarlyRows;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drafts a layout from a sample. It reads the whole sample in constant memory, and returns only what accepts it. */
public final class SampleDrafter {
    private SampleDrafter() {}

    /** A null encoding means UTF-8, or what a byte order mark says. */
    public static Draft draft(Content content, @Nullable Charset encoding, ReadLimits limits)
            throws IOException, SampleException {
        SampleHead head = SampleHead.of(content, encoding);
        try {
            List<SampleException> faults = new ArrayList<>();
            for (TrialParse trial :
                    new DelimiterDetector(content, head, head.terminator(), limits.recordSize()).find()) {
                try {
                    return verified(content, profile(content, trial, limits), limits);
                } catch (SampleException e) {
                    faults.add(e);
                }
            }
            throw faults.get(0);
        } catch (LayoutException e) {
            throw new SampleException(e.message());
        }
    }

    private static Draft profile(Content content, TrialParse trial, ReadLimits limits)
            throws IOException, SampleException {
        if (trial.records().isEmpty()) {
            List<Problem> problems = RawRecord.read(content, trial.format(), limits.recordSize(), record -> false);
            throw problems.isEmpty()
                    ? new SampleException(Message.of("validator.infer.empty-sample"))
                    : SampleException.of(problems.get(0));
        }
        return new SampleProfiler(trial).draft(content, limits.recordSize());
    }

    private static Draft verified(Content content, Draft draft, ReadLimits limits) throws IOException, SampleException {
        Verdict verdict = new DataFile(content, draft.layout(), LocalDate.EPOCH, true, limits)
                .check(ControlStatement.NOTHING, true, RejectSink.NONE, EarlyRows.NONE);
        if (!verdict.accepted()) {
            throw SampleException.of(verdict.problems().get(0));
        }
        return draft;
    }
}
