package io.batchgate.validator;

import static java.util.Objects.requireNonNull;

import io.batchgate.message.Message;
import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.keys.DuplicateFinder;
import io.batchgate.validator.keys.Duplicates;
import io.batchgate.validator.layout.BadRowLimit;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.problem.RejectSink;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.rows.EarlyRows;
import io.batchgate.validator.rows.RowCounts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** One reading of a file for its verdict: it counts rows, adds up totals, and reports bad records. */
final class CheckPass {
    private final Schema schema;
    private final List<ControlTotal> totals;
    private final TotalRow totalRow;
    private final @Nullable RejectSink rejects;
    private final @Nullable DuplicateFinder finder;
    private final List<Problem> rowProblems = new ArrayList<>();
    private volatile EarlyRows.Taker taker;
    private List<Problem> stop = List.of();
    private ChunkParser.@Nullable Unterminated unterminated;
    private Trailer.@Nullable Last possibleTrailer;
    private Optional<Problem> trailer = Optional.empty();
    private long good;
    private long bad;
    private long blank;
    private long stripped;
    private final Map<Column, NewCodes> newCodes = new LinkedHashMap<>();

    private CheckPass(
            Schema schema,
            List<ControlTotal> totals,
            EarlyRows early,
            @Nullable RejectSink rejects,
            @Nullable DuplicateFinder finder) {
        this.schema = schema;
        this.totals = totals;
        this.totalRow = new TotalRow(schema);
        this.rejects = rejects;
        this.finder = finder;
        this.taker = early.open(schema.columns(), schema.added());
    }

    /** A pass that reports nothing, since it does not know yet which rows repeat a key. */
    static CheckPass collectingKeys(Schema schema, List<ControlTotal> totals, EarlyRows early, DuplicateFinder finder) {
        return new CheckPass(schema, totals, early, null, finder);
    }

    static CheckPass reporting(Schema schema, List<ControlTotal> totals, EarlyRows early, RejectSink rejects) {
        return new CheckPass(schema, totals, early, rejects, null);
    }

    CheckPass run(Content content, int recordSize, @Nullable Duplicates duplicates) throws IOException {
        try (ChunkSplitter splitter =
                new ChunkSplitter(content, schema.format(), recordSize, LongRecordLimiter.CHECKS)) {
            Pipeline.run(splitter, chunk -> new ChunkParser(schema, chunk, finder != null, duplicates), this::prepare);
        } catch (UnreadableException e) {
            stop = e.problems();
        }
        return this;
    }

    /** Comes after {@link #run}, since only the end of the file shows which record is its last. */
    CheckPass findTrailer(Content content, int recordSize) throws IOException, UnreadableException {
        if (possibleTrailer != null
                && stop.isEmpty()
                && !schema.layout().loadsTotalRow()
                && totalRow.problem().isEmpty()) {
            trailer = new Trailer(schema, possibleTrailer, good + bad - 1).problem(content, recordSize);
        }
        return this;
    }

    private IORunnable prepare(ChunkParser parsed) {
        Runnable deliverRows = parsed.batch().size() == 0 ? () -> {} : taker.prepare(parsed.batch());
        return () -> accept(parsed, deliverRows);
    }

    private void accept(ChunkParser parsed, Runnable deliverRows) throws IOException {
        good += parsed.batch().size();
        bad += parsed.bad();
        BadRowLimit limit = schema.layout().maxBadRows();
        if (bad > 0 && !limit.percent() && !limit.allows(new RowCounts(good + bad, good, bad, 0))) {
            taker = EarlyRows.Taker.NONE;
        } else {
            deliverRows.run();
        }
        blank += parsed.blank();
        stripped += parsed.stripped();
        parsed.newCodes().forEach((column, found) -> newCodes.merge(column, found, NewCodes::addAll));
        unterminated = parsed.unterminated();
        if (finder != null) {
            finder.addAll(parsed.keys());
        }
        totals.forEach(total -> total.addGoodRows(parsed.batch()));
        totalRow.add(parsed.batch(), parsed.lastGoodLine());
        if (parsed.batch().size() + parsed.bad() > 0) {
            possibleTrailer = parsed.possibleTrailer();
        }
        if (rejects != null && (wantsProblems() || !totals.isEmpty())) {
            parsed.visitBadRecords((record, line, repeatedLine) -> {
                totals.forEach(total -> total.addBadRecord(parsed, record));
                if (wantsProblems()) {
                    report(
                            new Diagnosis(schema, parsed, record, line).problems(repeatedLine),
                            record.text(parsed.chunk().text(), Integer.MAX_VALUE));
                }
            });
        }
    }

    private boolean wantsProblems() {
        return rowProblems.size() < Verdict.MAX_PROBLEMS || !RejectSink.NONE.equals(rejects);
    }

    private void report(List<Problem> problems, String text) throws IOException {
        for (Problem problem : problems) {
            if (rowProblems.size() < Verdict.MAX_PROBLEMS) {
                rowProblems.add(problem);
            }
            requireNonNull(rejects).reject(problem, text);
        }
    }

    boolean hasBadRows() {
        return bad > 0;
    }

    Verdict verdict(ControlStatement control, boolean provenWhole, boolean full) {
        if (!stop.isEmpty()) {
            return Verdict.stopped(
                    Stream.concat(stop.stream(), rowProblems.stream()).toList());
        }
        RowCounts counts = new RowCounts(good + bad, good, bad, blank);
        List<Problem> problems = new ArrayList<>();
        if (unterminated != null && (unterminated.insideQuotes() || !provenWhole)) {
            Message message = unterminated.insideQuotes()
                    ? Message.of("validator.file.ends-inside-quotes")
                    : Message.of("validator.file.last-record-unterminated", Hints.terminatorName(schema.format()));
            problems.add(new Problem(ProblemCode.UNTERMINATED, unterminated.line(), null, message));
        }
        if (full && counts.read() == 0 && !schema.layout().allowEmpty()) {
            problems.add(Problem.ofFile(ProblemCode.EMPTY_FILE, Message.of("validator.file.empty")));
        }
        if (!control.fitsRows(counts)) {
            problems.add(rowCountMismatch(requireNonNull(control.rows()), counts));
        }
        totals.forEach(total -> total.mismatch().ifPresent(problems::add));
        totalRow.problem().ifPresent(problems::add);
        trailer.ifPresent(problems::add);
        BadRowLimit limit = schema.layout().maxBadRows();
        // A feed that takes no bad row rejects such a file already, and for the better reason.
        if (full && good == 0 && bad > 0 && limit.amount().signum() > 0) {
            problems.add(Problem.ofFile(ProblemCode.EMPTY_FILE, Message.of("validator.file.no-good-row", bad)));
        }
        boolean accepted = problems.isEmpty() && limit.allows(counts);
        problems.addAll(rowProblems);
        return new Verdict(accepted, counts, problems, stripped, drift());
    }

    /** A feed that lists no columns expects none in particular, so to it none is new. */
    private List<Drift> drift() {
        List<Drift> drift = new ArrayList<>();
        Message message = Message.of("validator.header.new-column");
        for (Column added : schema.layout().columns().isEmpty() ? List.<Column>of() : schema.unlisted()) {
            drift.add(new Drift(Drift.Kind.NEW_COLUMN, added.displayName(), schema.firstLine() - 1, message));
        }
        newCodes.forEach((column, found) -> drift.add(found.drift(column)));
        return drift;
    }

    private Problem rowCountMismatch(long stated, RowCounts counts) {
        boolean countsHeader =
                schema.format().header() && (stated == counts.read() + 1 || stated == counts.read() + blank + 1);
        Message mismatch = blank == 0
                ? Message.of("validator.control.row-count-mismatch", stated, counts.read())
                : Message.of("validator.control.row-count-mismatch-with-blanks", stated, counts.read(), blank);
        Message advice =
                countsHeader ? Message.of("validator.hint.header-counted") : Message.of("validator.hint.wrong-pair");
        return Problem.ofFile(ProblemCode.ROW_COUNT_MISMATCH, Hints.join(mismatch, advice));
    }
}
