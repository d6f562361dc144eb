package io.batchgate.validator.layout;

import io.batchgate.message.Message;
import io.batchgate.validator.problem.Wording;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a format that says which records are not data, and how records differ from plain lines.
 *
 * @param header what the first record must match
 * @param trailer what the last record must match
 * @param ignore regular expressions for whole lines that are not data
 * @param escapes whether a backslash gives the next character another meaning, as in PostgreSQL's COPY
 * @param unterminated whether fixed-width records follow each other directly
 * @param padsShort whether a fixed-width record may lack its trailing spaces
 * @param holdsBytes whether records have packed or binary fields, in which any byte can occur. A {@link Layout} sets it.
 */
public record RecordStyle(
        @Nullable RecordTemplate header,
        @Nullable RecordTemplate trailer,
        List<String> ignore,
        boolean escapes,
        boolean unterminated,
        boolean padsShort,
        boolean holdsBytes) {
    public static final RecordStyle PLAIN = new RecordStyle(null, null, List.of(), false, false, false, false);
    public static final RecordStyle ESCAPED = new RecordStyle(null, null, List.of(), true, false, false, false);

    public RecordStyle {
        ignore = List.copyOf(ignore);
        ignore.forEach(RecordStyle::checkExpression);
    }

    /** Whether records are found by their width in the bytes as sent, and not by a search for their terminator. */
    public boolean areCutByWidth() {
        return unterminated || holdsBytes;
    }

    /** The style of records that have these packed or binary columns. */
    RecordStyle holding(List<Column> columns) {
        if (padsShort) {
            throw new LayoutException("format", Message.of("validator.layout.pad-with-bytes"));
        }
        return new RecordStyle(
                header == null ? null : header.withSumsOf(columns),
                trailer == null ? null : trailer.withSumsOf(columns),
                ignore,
                escapes,
                unterminated,
                false,
                true);
    }

    /** How many header and trailer records a file has. */
    public int frameRecords() {
        return (header == null ? 0 : 1) + (trailer == null ? 0 : 1);
    }

    /** Whether one of those records states how many records the file has. */
    public boolean statesCount() {
        return Stream.of(header, trailer)
                .anyMatch(template ->
                        template != null && template.parts().stream().anyMatch(RecordTemplate.Part::isCount));
    }

    /** The names of the columns whose sums those records state. */
    public List<String> summedColumns() {
        return Stream.of(header, trailer)
                .flatMap(template -> template == null ? Stream.empty() : template.summedColumns().stream())
                .distinct()
                .toList();
    }

    /** Checks that the templates state sums only of columns that have them. */
    void checkSums(List<Column> columns) {
        checkSums("header-record", header, columns);
        checkSums("trailer-record", trailer, columns);
    }

    private static void checkSums(String key, @Nullable RecordTemplate template, List<Column> columns) {
        for (String name : template == null ? List.<String>of() : template.summedColumns()) {
            if (columns.stream()
                    .noneMatch(column ->
                            column.name().equals(name) && column.type().isNumeric())) {
                throw new LayoutException(
                        "format", Message.of("validator.layout.template-sum", key, Wording.quoted(name)));
            }
        }
    }

    private static void checkExpression(String expression) {
        try {
            Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw new LayoutException(
                    "ignore",
                    Message.of("validator.layout.bad-ignore", Wording.quoted(expression), e.getDescription()),
                    e);
        }
    }
}
