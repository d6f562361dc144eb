package io.batchgate.validator;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.LayoutException;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.rows.Content;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Finds a file's header below any title lines, and matches its headings with the feed's columns. */
final class HeaderReader {
    private static final int MOST_TITLE_LINES = 100;

    private final Layout layout;
    private final Format format;
    private final RecordScanner record;
    private @Nullable Row firstTitle;
    private int titles;
    private boolean titlesHaveOneField = true;
    private Optional<String> titleHint = Optional.empty();

    private record Row(long line, long nextLine, List<String> headings) {}

    private HeaderReader(Layout layout) {
        this.layout = layout;
        this.format = layout.format();
        this.record = new RecordScanner(format, Layout.MOST_COLUMNS);
    }

    static Schema read(Content content, Layout layout, int recordSize) throws IOException, UnreadableException {
        if (!layout.format().header()) {
            return Schema.inOrder(layout, 1);
        }
        try (ChunkCutter cutter = new ChunkCutter(content, layout.format(), recordSize, LongRecordRoom.CHECKS)) {
            return new HeaderReader(layout).find(cutter);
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
                        return match(row);
                    }
                    passTitle(row, sample(chunk));
                }
                line += record.lines();
            }
        }
        return withoutHeader();
    }

    private Row row(Chunk chunk, long line) throws UnreadableException {
        if (chunk.hasBrokenCharacter(record.start(), record.end())) {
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
        return chunk.text().string(record.start(), Math.min(record.end(), record.start() + Hints.SAMPLE));
    }

    private boolean isHeader(Row row) {
        List<String> filled =
                row.headings().stream().filter(each -> !each.isEmpty()).toList();
        return filled.size() > 1
                || (filled.size() == 1
                        && layout.columns().size() == 1
                        && columnsByHeading().containsKey(Column.fold(filled.get(0))));
    }

    private void passTitle(Row row, String text) {
        titles++;
        titlesHaveOneField &= row.headings().size() == 1;
        int expected = layout.columns().size();
        // Without columns, only the first line can tell another delimiter from the data of a single column.
        if (titleHint.isEmpty() && (expected > 0 || firstTitle == null)) {
            titleHint = Hints.delimiter(text, format, fields -> expected == 0 || fields == expected)
                    .or(() -> Hints.terminator(text, format));
        }
        if (firstTitle == null) {
            firstTitle = row;
        }
    }

    private Schema withoutHeader() throws UnreadableException {
        if (firstTitle == null) {
            return Schema.inOrder(layout, 1);
        }
        if (layout.columns().isEmpty() && titlesHaveOneField && titleHint.isEmpty()) {
            return match(firstTitle);
        }
        String wanted = layout.columns().isEmpty() ? "its columns" : Wording.list(labels());
        throw badHeader(
                firstTitle.line(),
                "the file has no header that names " + wanted + ", apart by " + Wording.quoted(format.delimiter())
                        + suffix(titleHint));
    }

    private Schema match(Row header) throws UnreadableException {
        List<Column> columns = layout.columns().isEmpty() ? textColumns(header) : layout.columns();
        Map<String, Integer> known = columnsByHeading();
        if (!known.isEmpty() && header.headings().stream().noneMatch(each -> known.containsKey(Column.fold(each)))) {
            String text = String.join(format.delimiter(), header.headings());
            throw badHeader(
                    header.line(),
                    Wording.quoted(text) + " names none of the columns "
                            + Wording.list(labels()) + "; "
                            + Hints.delimiter(text, format, fields -> fields == columns.size())
                                    .orElse("begin the file with a header, or have the feed set header: false"));
        }
        if (known.isEmpty()) {
            return Schema.of(format, columns, IntStream.range(0, columns.size()), header.nextLine());
        }
        List<Problem> problems = new ArrayList<>();
        Set<Integer> order = new LinkedHashSet<>();
        for (int field = 0; field < header.headings().size() && problems.size() < Verdict.MAX_PROBLEMS; field++) {
            Integer index = known.get(Column.fold(header.headings().get(field)));
            if (index == null) {
                problems.add(problem(header, null, unknown(header, field)));
            } else if (!order.add(index)) {
                problems.add(problem(
                        header,
                        columns.get(index).name(),
                        repeated(header.headings().get(field))));
            }
        }
        for (int index = 0; index < columns.size(); index++) {
            if (!order.contains(index)) {
                Column missing = columns.get(index);
                problems.add(problem(
                        header,
                        missing.name(),
                        "the header lacks the column " + Wording.quoted(missing.label()) + "; add it"));
            }
        }
        if (!problems.isEmpty()) {
            throw new UnreadableException(problems);
        }
        return Schema.of(format, columns, order.stream().mapToInt(Integer::intValue), header.nextLine());
    }

    private List<Column> textColumns(Row header) throws UnreadableException {
        Set<Column> columns = new LinkedHashSet<>();
        for (String heading : header.headings()) {
            if (heading.isEmpty()) {
                throw badHeader(header.line(), unnamed(header, columns.size()));
            }
            try {
                if (!columns.add(Column.of(heading, ColumnType.TEXT))) {
                    throw badHeader(header.line(), repeated(heading));
                }
            } catch (LayoutException e) {
                throw badHeader(
                        header.line(),
                        e.getMessage() + "; "
                                + Hints.terminator(heading, format).orElse("rename it"));
            }
        }
        return List.copyOf(columns);
    }

    /** A column answers to its heading, and to its name unless that is another's heading. */
    private Map<String, Integer> columnsByHeading() {
        Map<String, Integer> known = new HashMap<>();
        for (int index = 0; index < layout.columns().size(); index++) {
            Column column = layout.columns().get(index);
            known.putIfAbsent(column.name(), index);
            known.put(Column.fold(column.label()), index);
        }
        return known;
    }

    private List<String> labels() {
        return layout.columns().stream().map(Column::label).toList();
    }

    private String unknown(Row header, int field) {
        String heading = header.headings().get(field);
        if (heading.isEmpty()) {
            return unnamed(header, field);
        }
        LevenshteinDistance nearMiss = new LevenshteinDistance(Math.min(2, heading.length() / 3));
        String advice = Hints.terminator(heading, format)
                .or(() -> labels().stream()
                        .filter(label -> nearMiss.apply(Column.fold(label), Column.fold(heading)) >= 0)
                        .filter(label -> header.headings().stream().noneMatch(label::equalsIgnoreCase))
                        .findFirst()
                        .map(label -> "did you mean " + Wording.quoted(label) + "?"))
                .orElse("leave it out, or have it added to the feed");
        return "the header has the column " + Wording.quoted(heading) + ", which the feed lacks; " + advice;
    }

    private static String unnamed(Row header, int field) {
        return "field " + (field + 1) + " of the header is empty; "
                + (field == header.headings().size() - 1 ? Hints.TRAILING_DELIMITER : "name that column");
    }

    private static String repeated(String heading) {
        return "the header has the column " + Wording.quoted(heading) + " twice; leave one out";
    }

    private static String suffix(Optional<String> hint) {
        return hint.map(text -> "; " + text).orElse("");
    }

    private static Problem problem(Row header, @Nullable String column, String message) {
        return new Problem(ProblemCode.BAD_HEADER, header.line(), column, message);
    }

    private static UnreadableException badHeader(long line, String message) {
        return new UnreadableException(ProblemCode.BAD_HEADER, line, message);
    }
}
