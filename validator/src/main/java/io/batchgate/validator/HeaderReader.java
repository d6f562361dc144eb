package io.batchgate.validator;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.rows.Content;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a file's header below any title lines, and so learns its schema. */
final class HeaderReader {
    static final int MOST_TITLE_LINES = 100;

    private final Layout layout;
    private final List<Column> expected;
    private final HeaderMatcher matcher;
    private final Format format;
    private final RecordScanner record;
    private @Nullable Row firstTitle;
    private int titles;
    private boolean titlesHaveOneField = true;
    private Optional<String> titleHint = Optional.empty();

    record Row(long line, long nextLine, List<String> headings) {}

    private HeaderReader(Layout layout, List<Column> expected) {
        this.expected = expected;
        this.matcher = new HeaderMatcher(layout, expected);
        this.layout = layout;
        this.format = layout.format();
        this.record = new RecordScanner(format, Layout.MOST_COLUMNS);
    }

    static Schema read(Content content, Layout layout, LocalDate businessDate, int recordSize)
            throws IOException, UnreadableException {
        List<Column> expected = layout.columns().stream()
                .filter(column -> column.isSentOn(businessDate))
                .toList();
        if (expected.isEmpty() && !layout.columns().isEmpty()) {
            throw new UnreadableException(
                    ProblemCode.FIELD_COUNT, 1, "by since and until, the feed has no columns on this business date");
        }
        if (!layout.format().header()) {
            return Schema.of(layout, expected, 1);
        }
        try (ChunkCutter cutter = new ChunkCutter(content, layout.format(), recordSize, LongRecordRoom.CHECKS)) {
            return layout.format().fixed() == null
                    ? new HeaderReader(layout, expected).find(cutter)
                    : Schema.of(
                            layout, expected, FixedHeaderReader.firstDataLine(cutter, Schema.of(layout, expected, 1)));
        }
    }

    private Schema find(ChunkCutter cutter) throws IOException, UnreadableException {
        for (Chunk chunk = cutter.newChunk();
                titles <= MOST_TITLE_LINES && cutter.next(chunk);
                chunk = cutter.newChunk()) {
            chunk.decode();
            long line = chunk.firstLine();
            for (int at = 0; at < chunk.limit() && titles <= MOST_TITLE_LINES; at = record.next()) {
                record.scan(chunk.text().array(), at, chunk.limit());
                if (!record.isBlank()) {
                    Row row = row(chunk, line);
                    if (isHeader(row)) {
                        return matcher.match(row);
                    }
                    passTitle(row, sample(chunk));
                }
                line += record.lines();
            }
        }
        return withoutHeader();
    }

    private Row row(Chunk chunk, long line) throws UnreadableException {
        if (record.hasBrokenCharacter(chunk)) {
            throw new UnreadableException(
                    ProblemCode.BAD_ENCODING, line, Wording.quoted(sample(chunk)) + " " + Hints.encoding(format));
        }
        if (record.fields() > Layout.MOST_COLUMNS) {
            throw badHeader(
                    line,
                    "the header has " + record.fields() + " fields, and " + Layout.MOST_COLUMNS + " is the most"
                            + suffix(Hints.terminator(sample(chunk), format)));
        }
        record.unescape(chunk.text());
        List<String> headings = IntStream.range(0, record.fields())
                .mapToObj(field -> chunk.text()
                        .string(record.start(field), record.end(field))
                        .strip())
                .toList();
        Row row = new Row(line, line + Math.max(1, record.lines()), headings);
        if (record.fault() == RecordScanner.QuoteFault.UNCLOSED || (record.fault() != null && isHeader(row))) {
            throw badHeader(
                    line,
                    "the quotes of heading " + (record.faultyField() + 1)
                            + " do not pair up; enclose the whole heading in quotes, and double those inside it"
                            + suffix(Hints.delimiter(sample(chunk), format, fields -> true)));
        }
        return row;
    }

    private String sample(Chunk chunk) {
        return record.text(chunk.text(), Hints.SAMPLE);
    }

    private boolean isHeader(Row row) {
        List<String> filled =
                row.headings().stream().filter(each -> !each.isEmpty()).toList();
        return filled.size() > 1 || (filled.size() == 1 && expected.size() == 1 && matcher.knows(filled.get(0)));
    }

    private void passTitle(Row row, String text) {
        titles++;
        titlesHaveOneField &= row.headings().size() == 1;
        int count = expected.size();
        // Without columns, only the first line can tell another delimiter from the data of a single column.
        if (titleHint.isEmpty() && (count > 0 || firstTitle == null)) {
            titleHint = Hints.delimiter(text, format, fields -> count == 0 || fields == count)
                    .or(() -> Hints.terminator(text, format));
        }
        if (firstTitle == null) {
            firstTitle = row;
        }
    }

    private Schema withoutHeader() throws UnreadableException {
        if (firstTitle == null) {
            return Schema.of(layout, expected, 1);
        }
        if (expected.isEmpty() && titlesHaveOneField && titleHint.isEmpty()) {
            return matcher.match(firstTitle);
        }
        String wanted = expected.isEmpty() ? "its columns" : Wording.list(matcher.labels());
        throw badHeader(
                firstTitle.line(),
                "the file has no header that names " + wanted + ", apart by " + Wording.quoted(format.delimiter())
                        + suffix(titleHint));
    }

    private static String suffix(Optional<String> hint) {
        return hint.map(text -> "; " + text).orElse("");
    }

    static UnreadableException badHeader(long line, String message) {
        return new UnreadableException(ProblemCode.BAD_HEADER, line, message);
    }
}
