package io.batchgate.validator;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.problem.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says what is wrong with a bad record, in words that let its sender mend it. */
final class Diagnosis {
    private final Schema schema;
    private final Format format;
    private final ChunkParser parser;
    private final Chunk chunk;
    private final RecordScanner record;
    private final long line;

    /** Takes the record that the parser is visiting. */
    Diagnosis(Schema schema, ChunkParser parser, RecordScanner record, long line) {
        this.schema = schema;
        this.format = schema.format();
        this.parser = parser;
        this.chunk = parser.chunk();
        this.record = record;
        this.line = line;
    }

    /** Takes the earlier line that has this record's key, or 0. */
    List<Problem> problems(long repeatedLine) {
        Optional<Problem> broken = brokenCharacter();
        if (broken.isPresent()) {
            return List.of(broken.get());
        }
        RecordScanner.QuoteFault fault = record.fault();
        if (fault != null) {
            return List.of(badQuote(fault));
        }
        if (!parser.hasItsFields(record)) {
            return List.of(new Problem(ProblemCode.FIELD_COUNT, line, null, wrongShape() + datedColumns()));
        }
        List<Problem> problems = new ArrayList<>();
        String hint = lineHint();
        for (int field = 0; field < record.fields(); field++) {
            if (!parser.readField(field)) {
                String message = schema.fields().get(field).explain(chunk, record, field) + hint;
                problems.add(new Problem(ProblemCode.BAD_VALUE, line, columnName(field), message));
            }
        }
        if (repeatedLine > 0) {
            problems.add(duplicate(repeatedLine));
        }
        return problems;
    }

    private String wrongShape() {
        if (record instanceof FixedScanner fixed) {
            return fixed.explainWidth(chunk.text());
        }
        if (record.fields() == schema.fields().size()) {
            return "the record does not end with the delimiter; add it, or have the feed set trailing-delimiter: false";
        }
        return "the record has " + Wording.count(record.fields(), "field") + " instead of "
                + schema.fields().size() + "; " + fieldCountAdvice();
    }

    private String datedColumns() {
        List<String> dated = schema.columns().stream()
                .filter(column -> column.since() != null || column.until() != null)
                .map(Column::name)
                .toList();
        return dated.isEmpty() ? "" : " (by since and until, the business date decides on " + Wording.list(dated) + ")";
    }

    private Optional<Problem> brokenCharacter() {
        for (int field = 0; parser.hasItsFields(record) && field < record.fields(); field++) {
            if (chunk.hasBrokenCharacter(record.start(field), record.end(field))) {
                return Optional.of(new Problem(
                        ProblemCode.BAD_ENCODING,
                        line,
                        columnName(field),
                        Wording.quoted(sample(field)) + " " + Hints.encoding(format)));
            }
        }
        if (parser.hasItsFields(record) || format.stripsDamage() || !record.hasBrokenCharacter(chunk)) {
            return Optional.empty();
        }
        return Optional.of(new Problem(
                ProblemCode.BAD_ENCODING,
                line,
                null,
                "the record " + Wording.quoted(sample()) + " " + Hints.encoding(format)));
    }

    private Problem badQuote(RecordScanner.QuoteFault fault) {
        int field = record.faultyField();
        String value = field < record.keptFields() ? Wording.quoted(sample(field)) : "field " + (field + 1);
        String wrong = switch (fault) {
            case STRAY -> " has a quote inside it, but does not begin with one";
            case TEXT_AFTER_CLOSING -> " goes on after its closing quote";
            case UNCLOSED -> " opens a quote that is never closed";
        };
        String advice =
                otherDelimiter(sample()).orElse("enclose the whole value in quotes, and double each quote inside it");
        return new Problem(ProblemCode.BAD_VALUE, line, columnName(field), value + wrong + "; " + advice);
    }

    private String fieldCountAdvice() {
        int expected = schema.fields().size();
        if (!format.trailingDelimiter()
                && record.fields() == expected + 1
                && record.start(expected) == record.end(expected)
                && !record.isQuoted(expected)) {
            return Hints.TRAILING_DELIMITER;
        }
        if (format.trailingDelimiter() && !record.lacksTrailingDelimiter() && record.fields() == expected - 1) {
            return "the feed has trailing-delimiter: true, so an empty last field needs a delimiter after it too";
        }
        String text = sample();
        if (text.matches("(?i)sep=.")) {
            return "it is a spreadsheet's note of the delimiter; leave it out";
        }
        Optional<String> setting = otherDelimiter(text).or(() -> Hints.terminator(text, format));
        if (record.fields() < expected) {
            return setting.or(() -> Hints.swallowedDelimiter(text, format))
                    .orElseGet(() -> (record.fields() == 1
                                    ? "if " + Wording.quoted(text) + " is a title or a note, leave it out; else "
                                    : "")
                            + "send every field, apart by " + Wording.quoted(format.delimiter())
                            + ", and look for a line break inside a value");
        }
        return setting.orElseGet(() -> "if a value holds " + Wording.quoted(format.delimiter()) + ", "
                + (format.quote() == null
                        ? "remove it, or quote the value and have the feed set " + Wording.setting("quote", "\"")
                        : "enclose that value in quotes"));
    }

    private Optional<String> otherDelimiter(String text) {
        int expected = schema.fields().size();
        return record.fields() == expected
                ? Optional.empty()
                : Hints.delimiter(
                        text, format, fields -> fields == expected || (record.fields() == 1 && fields == expected + 1));
    }

    /** The end of a message on a bad value, if the line as a whole suggests a cause. */
    private String lineHint() {
        if (looksLikeHeader()) {
            return "; this line seems to be a header: leave it out, or have the feed set header: true";
        }
        List<String> filled = IntStream.range(0, record.fields())
                .mapToObj(this::sample)
                .filter(value -> !value.isEmpty())
                .toList();
        if (format.quote() == null
                && filled.stream()
                        .anyMatch(value -> value.length() > 1 && value.startsWith("\"") && value.endsWith("\""))) {
            return "; its values are in quotes: leave those out, or have the feed set "
                    + Wording.setting("quote", "\"");
        }
        return filled.size() == 1 && record.fields() > 2 ? "; if this line is a title or a note, leave it out" : "";
    }

    private boolean looksLikeHeader() {
        return line == 1
                && IntStream.range(0, record.fields())
                        .mapToObj(field -> Column.fold(sample(field)))
                        .anyMatch(heading -> schema.columns().stream()
                                .anyMatch(column -> Column.fold(column.label()).equals(heading)));
    }

    private Problem duplicate(long repeatedLine) {
        int[] key = IntStream.range(0, record.fields())
                .filter(field -> schema.fields().get(field).column().key())
                .toArray();
        StringJoiner values = new StringJoiner(", ");
        for (int field : key) {
            values.add(columnName(field) + " = " + Wording.quoted(sample(field)));
        }
        return new Problem(
                ProblemCode.DUPLICATE_KEY,
                line,
                key.length == 1 ? columnName(key[0]) : null,
                "the key " + values + " is already on line " + repeatedLine + "; send each key once");
    }

    private @Nullable String columnName(int field) {
        return field < schema.fields().size()
                ? schema.fields().get(field).column().name()
                : null;
    }

    private String sample() {
        return record.text(chunk.text(), Hints.SAMPLE);
    }

    private String sample(int field) {
        return sample(record.start(field), record.end(field));
    }

    private String sample(int start, int end) {
        return chunk.text().string(start, Math.min(end, start + Hints.SAMPLE));
    }
}
