package io.batchgate.validator.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.Message;
import io.batchgate.validator.keys.Scratch;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.RecordTemplate;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowValues;
import io.batchgate.validator.text.BoundedPattern;
import io.batchgate.validator.text.LinePatterns;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows in a feed's format, in constant memory, and refuses a value that would not read back the same. The rules
 * of a column, such as {@code required} and {@code key}, are left to the check of the file.
 */
public final class RecordWriter implements Closeable {

    private final List<Column> columns;

    /** The columns and fillers of a record. */
    private final List<Column> sent;

    private final List<ValueFormatter> formatters;
    private final Framing framing;
    private final Charset charset;

    private final Format format;
    private final FrameFormatter frames;
    private final LinePatterns ignored;
    private final RecordOutput out;
    private final String ending;
    private final @Nullable PlainRecords plain;

    private boolean started;
    private long rows;

    /** A writer for a format whose header record and trailer record, if it has them, need no source and no scratch file. */
    public RecordWriter(Layout layout, LocalDate businessDate, OutputStream out) throws IOException {
        this(layout, "", businessDate, out, null);
    }

    /**
     * Writes the header, if the format has one. If it throws, the stream is still the caller's to close.
     *
     * @param scratch where the rows wait, if a header record has to state their count or sum
     */
    public RecordWriter(
            Layout layout, String source, LocalDate businessDate, OutputStream out, @Nullable Scratch scratch)
            throws IOException {
        this.format = layout.format();
        this.charset = format.encoding();
        this.sent = layout.fields().stream()
                .filter(column -> column.isSentOn(businessDate))
                .toList();
        this.columns = sent.stream().filter(column -> !column.skip()).toList();
        if (columns.isEmpty()) {
            throw new UnwritableException(Message.of("validator.write.no-columns", businessDate));
        }
        if (!charset.canEncode()) {
            throw new UnwritableException(Message.of("validator.write.read-only-encoding", charset));
        }
        this.formatters = columns.stream()
                .map(column -> new ValueFormatter(column, layout))
                .toList();
        this.framing = format.fixed() == null ? new DelimitedFraming(format, sent) : new FixedFraming(format, sent);
        this.plain = PlainRecords.suits(format, sent) ? new PlainRecords(format, columns, formatters) : null;

        this.frames = new FrameFormatter(format, sent, source, businessDate);
        this.ignored = new LinePatterns(format.records().ignore());
        this.ending = format.records().unterminated() ? "" : format.terminatorOrLineFeed();
        RecordTemplate header = format.records().header();
        boolean waits = header != null && header.hasFigures();
        this.out = new RecordOutput(format, out, waits ? Objects.requireNonNull(scratch) : null);
        if (header != null && !waits) {
            this.out.write(ended(frames.fill(header, Message.of("validator.frame.header"))));
        }
        if (format.header()) {
            writeHeader();
        }
    }

    /** The columns that are sent on the business date. */
    public List<Column> columns() {
        return columns;
    }

    /**
     * Writes a value for each column: null, a Boolean, a Number, or a database's text for text, dates and timestamps.
     *
     * @throws UnwritableException if the format cannot hold one of them; nothing of the row is written then
     */
    public void write(List<@Nullable Object> values) throws IOException {
        if (values.size() != columns.size()) {
            throw new IllegalArgumentException(values.size() + " values for " + columns.size() + " columns");
        }
        rows++;
        try {
            List<Piece> fields = new ArrayList<>(sent.size());
            int index = 0;
            for (Column column : sent) {
                String value = null;
                if (!column.skip()) {
                    value = formatters.get(index).format(values.get(index));
                    index++;
                }
                fields.add(new Piece(framing.field(column, value), column.isBytes()));
            }
            writeRecord(fields, true);
            frames.add(values);
        } catch (UnwritableFieldException e) {
            throw e.inRow(rows);
        }
    }

    /** Writes a batch that has the types of {@link #columns()}, each at its number in {@code positions}. */
    public void write(RowBatch batch, int[] positions) throws IOException {
        int row = 0;
        while (row < batch.size()) {
            int end = row;
            while (plain != null && end < batch.size() && plain.add(batch, positions, end)) {
                end++;
            }
            String records = plain == null ? "" : plain.take();
            if (end > row && (charset.equals(UTF_8) || RoundTrip.keeps(charset, records))) {
                out.write(List.of(Piece.of(records)));
                started = true;
                rows += end - row;
                frames.addRows(end - row);
                row = end;
            }
            for (; row <= end && row < batch.size(); row++) {
                List<@Nullable Object> values = new ArrayList<>(positions.length);
                for (int index = 0; index < positions.length; index++) {
                    values.add(RowValues.of(batch, columns.get(index).type(), positions[index], row));
                }
                write(values);
            }
        }
    }

    /** Writes the records that state the file's figures, and closes the stream. */
    @Override
    public void close() throws IOException {
        RecordTemplate header = format.records().header();
        RecordTemplate trailer = format.records().trailer();
        try (out) {
            if (trailer != null) {
                out.write(ended(frames.fill(trailer, Message.of("validator.frame.trailer"))));
            }
            if (header != null && header.hasFigures()) {
                out.prepend(ended(frames.fill(header, Message.of("validator.frame.header"))));
            }
        }
    }

    private void writeHeader() throws IOException {
        try {
            List<Piece> headings = new ArrayList<>();
            for (Column column : sent) {
                headings.add(Piece.of(framing.heading(column)));
            }
            writeRecord(headings, false);
        } catch (UnwritableFieldException e) {
            throw e.inHeader();
        }
    }

    private List<Piece> ended(List<Piece> record) {
        return Stream.concat(record.stream(), Stream.of(Piece.of(ending))).toList();
    }

    private String asRead(List<Piece> record) {
        return new String(Piece.encode(record, charset), charset);
    }

    /** Refuses a row that a reader would not take for one. */
    private void checkIsData(List<Piece> fields, String line) throws UnwritableFieldException {
        String record =
                format.records().holdsBytes() ? asRead(fields) : line.substring(0, line.length() - ending.length());
        if (format.fixed() == null
                ? fields.stream().allMatch(field -> field.text().isEmpty()) && !format.emptyRecordIsRow(columns)
                : record.chars().allMatch(each -> each == ' ')) {
            throw new UnwritableFieldException(columns.get(0), Message.of("validator.write.blank-row"));
        }
        if ((!record.isEmpty() && isIgnored(record)) || looksLikeFrame(record)) {
            throw new UnwritableFieldException(columns.get(0), Message.of("validator.write.ignored-row"));
        }
    }

    /** Where the file states its count, that shows such a row to be data. */
    private boolean looksLikeFrame(String record) {
        return format.records().frameRecords() > 0
                && !format.records().statesCount()
                && (format.looksLikeHeaderRecord(record) || format.looksLikeTrailerRecord(record));
    }

    private boolean isIgnored(String record) {
        if (ignored.isEmpty()) {
            return false;
        }
        return ignored.match(record) != BoundedPattern.Result.NO_MATCH
                || (format.fixed() != null && ignored.match(record.stripTrailing()) != BoundedPattern.Result.NO_MATCH);
    }

    private void writeRecord(List<Piece> fields, boolean isRow) throws UnwritableFieldException, IOException {
        String line = framing.join(fields.stream().map(Piece::text).toList());
        if (isRow) {
            checkIsData(fields, line);
        }
        if (!started && line.startsWith(Framing.BYTE_ORDER_MARK)) {
            throw new UnwritableFieldException(columns.get(0), Message.of("validator.write.byte-order-mark"));
        }
        if (!RoundTrip.keeps(charset, line)) {
            int index = IntStream.range(0, fields.size())
                    .filter(each -> !RoundTrip.keeps(charset, fields.get(each).text()))
                    .findFirst()
                    .orElse(0);
            throw new UnwritableFieldException(sent.get(index), Message.of("validator.write.not-in-encoding", charset));
        }
        out.write(format.fixed() == Format.Unit.BYTES ? ended(fields) : List.of(Piece.of(line)));
        started = true;
    }
}
