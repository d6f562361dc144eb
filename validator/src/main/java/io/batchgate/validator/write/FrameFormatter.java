package io.batchgate.validator.write;

import static java.util.Objects.requireNonNullElse;

import io.batchgate.message.Message;
import io.batchgate.validator.DelimitedRecords;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.RecordTemplate;
import io.batchgate.validator.layout.TemplateMatcher;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.value.Storage;
import io.batchgate.validator.value.StoredForm;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts and adds up the rows that are written, and fills in a header record or trailer record. A wildcard is left empty. */
final class FrameFormatter {
    private final Format format;
    private final List<Column> columns;
    private final int recordWidth;
    private final String source;
    private final LocalDate date;
    private final Map<String, BigDecimal> sums = new HashMap<>();
    private long rows;

    /** {@code fields} holds the columns and fillers of a record. */
    FrameFormatter(Format format, List<Column> fields, String source, LocalDate date) {
        this.format = format;
        this.columns = fields.stream().filter(column -> !column.skip()).toList();
        this.recordWidth = fields.stream()
                .mapToInt(column -> requireNonNullElse(column.width(), 0))
                .sum();
        this.source = source;
        this.date = date;
        format.records().summedColumns().forEach(name -> sums.put(name, BigDecimal.ZERO));
    }

    /** Takes a row whose values have been found to fit their columns. */
    void add(List<@Nullable Object> values) {
        rows++;
        for (int index = 0; !sums.isEmpty() && index < values.size(); index++) {
            Object value = values.get(index);
            if (value != null) {
                sums.computeIfPresent(
                        columns.get(index).name(),
                        (name, sum) -> sum.add(new BigDecimal(value.toString().strip())));
            }
        }
    }

    /** For a format that states no sum. */
    void addRows(int count) {
        rows += count;
    }

    /** The record, without its terminator. */
    List<Piece> fill(RecordTemplate template, Message name) throws UnwritableException {
        List<Piece> pieces = new ArrayList<>();
        int padding = recordWidth;
        for (RecordTemplate.Part part : template.parts()) {
            Piece piece = switch (part.kind()) {
                case LITERAL, ANY -> Piece.of(part.text());
                case SOURCE -> Piece.of(source + " ".repeat(Math.max(0, part.width() - source.length())));
                case DATE -> Piece.of(part.spell(date));
                case ROWS -> Piece.of(withZeros(Long.toString(rows), part.width()));
                case LINES -> Piece.of(withZeros(Long.toString(rows + format.framingLines()), part.width()));
                case SUM -> sum(part);
            };
            if (piece == null
                    || (part.width() > 0 && !piece.isBytes() && piece.text().length() > part.width())) {
                throw tooWide(template, name);
            }
            pieces.add(piece);
            padding -= piece.isBytes() ? part.width() : FixedFraming.width(piece.text(), format);
        }
        if (padding < 0 && format.records().unterminated()) {
            throw tooWide(template, name);
        }
        pieces.add(Piece.of(" ".repeat(Math.max(0, padding))));
        if (!RoundTrip.keeps(format.encoding(), Piece.join(pieces))) {
            throw new UnwritableException(Message.of(
                    "validator.write.frame-not-in-encoding", name, Wording.quoted(template.text()), format.encoding()));
        }
        if (!readsBack(template, pieces)) {
            throw new UnwritableException(
                    Message.of("validator.write.frame-ambiguous", name, Wording.quoted(template.text())));
        }
        return pieces;
    }

    /** Where nothing separates two values, as in {@code {rows}*{date}}, a reader would divide the record differently. */
    private boolean readsBack(RecordTemplate template, List<Piece> pieces) {
        List<String> texts = pieces.stream()
                .map(piece -> piece.isBytes() ? "0".repeat(piece.text().length() / 2) : piece.text())
                .toList();
        String record = String.join("", texts);
        return isOneRecord(record)
                && TemplateMatcher.match(template, format, record, source)
                        .filter(values -> IntStream.range(0, values.size())
                                .allMatch(index -> values.get(index).part().kind() == RecordTemplate.Kind.ANY
                                        || values.get(index)
                                                .text()
                                                .strip()
                                                .equals(texts.get(index).strip())))
                        .isPresent();
    }

    /** A template's own text is written as it is, so it may look like a blank line, hide the terminator or run into it. */
    private boolean isOneRecord(String record) {
        if (record.startsWith(Framing.BYTE_ORDER_MARK)) {
            return false;
        }
        if (format.fixed() == null) {
            return !record.replace(format.delimiter(), "").isBlank() && DelimitedRecords.isOne(record, format);
        }
        String ending = format.terminatorOrLineFeed();
        return (format.records().areCutByWidth() || (record + ending).indexOf(ending) == record.length())
                && !(format.terminator() == null && record.endsWith("\r"));
    }

    /** Null if a stored number does not fit the part. */
    private @Nullable Piece sum(RecordTemplate.Part part) {
        Column column = columns.stream()
                .filter(each -> each.name().equals(part.text()))
                .findFirst()
                .orElse(null);
        int scale = column == null ? 0 : column.type().scale();
        BigDecimal sum = sums.getOrDefault(part.text(), BigDecimal.ZERO).setScale(scale);
        Storage storage = column == null ? null : column.storage();
        if (storage == null) {
            return Piece.of(
                    withZeros(sum.toPlainString().replace(".", format.numbers().decimalMark()), part.width()));
        }
        String field =
                new StoredForm(storage, scale, part.width() == 0 ? null : part.width(), format.encoding()).write(sum);
        return field == null ? null : new Piece(field, storage.isBytes());
    }

    private static String withZeros(String number, int width) {
        int sign = number.startsWith("-") ? 1 : 0;
        return number.substring(0, sign) + "0".repeat(Math.max(0, width - number.length())) + number.substring(sign);
    }

    private static UnwritableException tooWide(RecordTemplate template, Message name) {
        return new UnwritableException(
                Message.of("validator.write.frame-too-wide", name, Wording.quoted(template.text())));
    }
}
