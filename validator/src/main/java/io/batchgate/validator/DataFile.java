package io.batchgate.validator;

import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.keys.DuplicateFinder;
import io.batchgate.validator.keys.Duplicates;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.RejectSink;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.rows.EarlyRows;
import io.batchgate.validator.rows.RowCounts;
import io.batchgate.validator.rows.RowSource;
import io.batchgate.validator.value.UndecidedMatchException;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file's unwrapped content, seen through a layout. Both ways of reading it stream, in constant memory.
 *
 * @param full whether this is an {@code ALL} file
 * @param source the system that a header record or trailer record must name. It is null for a sample whose name tells neither
 *     source nor date, and those records may then state any.
 */
public record DataFile(
        Content content,
        Layout layout,
        LocalDate businessDate,
        boolean full,
        ReadLimits limits,
        @Nullable String source) {
    /** A sample. */
    public DataFile(Content content, Layout layout, LocalDate businessDate, boolean full, ReadLimits limits) {
        this(content, layout, businessDate, full, limits, null);
    }

    public DataFile asSample() {
        return new DataFile(content, layout, businessDate, full, limits);
    }

    /**
     * Checks every record, and the rows and sums that the control file states. Nothing in the content makes it throw.
     *
     * @param provenWhole whether a size, digest or wrapper has shown that the file has its end
     * @param early gets rows as they are found good, so that a load need not parse them again
     */
    public Verdict check(ControlStatement control, boolean provenWhole, RejectSink rejects, EarlyRows early)
            throws IOException {
        try {
            Schema schema = HeaderReader.read(content, layout, businessDate, limits.recordSize());
            return read(schema, control, rejects, early)
                    .findTrailer(content, limits.recordSize())
                    .verdict(control, provenWhole, full, source, source == null ? null : businessDate);
        } catch (UnreadableException e) {
            return Verdict.stopped(e.problems());
        } catch (UndecidedMatchException e) {
            return Verdict.stopped(List.of(e.problem()));
        }
    }

    /** A quick test of a last line, for whether {@link #summaryAtEnd} is worth asking. */
    public static boolean mayBeSummary(String line) {
        List<String> words = Pattern.compile("[\\p{L}&&[^\\p{IsHan}]]+|\\p{IsHan}+|\\d+")
                .matcher(line)
                .results()
                .map(MatchResult::group)
                .toList();
        return (!words.isEmpty()
                        && (Trailer.isMark(words.get(0))
                                || Trailer.isMark(String.join(" ", words.subList(0, Math.min(2, words.size()))))))
                || words.stream().anyMatch(TotalRow::isWord);
    }

    /** How many lines stand before the first data record. It is 0 if they cannot be read. */
    public long linesBeforeData() throws IOException {
        try {
            return HeaderReader.read(content, layout, businessDate, limits.recordSize())
                            .firstLine()
                    - 1;
        } catch (UnreadableException | UndecidedMatchException e) {
            return 0;
        }
    }

    /** The problem with a last record that is plainly a total or a trailer, and that the feed does not describe. */
    public Optional<Problem> summaryAtEnd() throws IOException {
        try {
            Schema schema = HeaderReader.read(content, layout, businessDate, limits.recordSize());
            return CheckPass.reporting(
                            schema, ColumnTotal.of(ControlStatement.NOTHING, schema), EarlyRows.NONE, RejectSink.NONE)
                    .run(content, limits.recordSize(), null)
                    .findTrailer(content, limits.recordSize())
                    .summary();
        } catch (UnreadableException | UndecidedMatchException e) {
            return Optional.empty();
        }
    }

    /** Whether the file ends in a trailer record that fits it, and so has all its records. They may still be bad ones. */
    public boolean isProvenByTrailer() throws IOException {
        if (layout.format().records().trailer() == null) {
            return false;
        }
        try {
            Schema schema = HeaderReader.read(content, layout, businessDate, limits.recordSize());
            return CheckPass.reporting(
                            schema, ColumnTotal.of(ControlStatement.NOTHING, schema), EarlyRows.NONE, RejectSink.NONE)
                    .run(content, limits.recordSize(), null)
                    .hasFittingTrailer();
        } catch (UnreadableException | UndecidedMatchException e) {
            return false;
        }
    }

    /**
     * The rows that a check with these counts found good. Reading them throws if their number has changed since. They
     * have no columns if the feed takes those from the header, and the file is too empty to have one.
     */
    public RowSource goodRows(RowCounts checked) throws IOException {
        try {
            Schema schema = HeaderReader.read(content, layout, businessDate, limits.recordSize());
            return new GoodRows(content, schema, limits, checked);
        } catch (UnreadableException e) {
            throw GoodRows.changed(e);
        }
    }

    /** Repeated keys are known only at the end. So a file with a key is read again if there is anything to report. */
    private CheckPass read(Schema schema, ControlStatement control, RejectSink rejects, EarlyRows early)
            throws IOException, UnreadableException {
        int recordSize = limits.recordSize();
        Map<String, ColumnTotal> totals = ColumnTotal.of(control, schema);
        if (!schema.hasKey()) {
            return CheckPass.reporting(schema, totals, early, rejects).run(content, recordSize, null);
        }
        try (DuplicateFinder finder = new DuplicateFinder(limits.scratch())) {
            CheckPass first =
                    CheckPass.collectingKeys(schema, totals, early, finder).run(content, recordSize, null);
            Duplicates duplicates = finder.finish();
            if (duplicates.isEmpty() && !first.hasBadRows()) {
                return first;
            }
            return CheckPass.reporting(schema, ColumnTotal.of(control, schema), EarlyRows.NONE, rejects)
                    .run(content, recordSize, duplicates);
        }
    }
}
