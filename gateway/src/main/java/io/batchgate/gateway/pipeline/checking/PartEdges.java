package io.batchgate.gateway.pipeline.checking;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.batchgate.gateway.intake.RefusedException;
import io.batchgate.message.Message;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.RecordTemplate;
import io.batchgate.validator.layout.TemplateMatcher;
import io.batchgate.validator.problem.ProblemCode;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The rules on what stands where two parts meet. The first part shows what a later part's headers look like. */
final class PartEdges {
    private static final String MARK = "\uFEFF";

    private final Format format;
    private final Charset charset;
    private final byte[] mark;
    private final byte[] terminator;
    private final int recordWidth;
    private final String headerRecord;
    private final String header;

    PartEdges(Layout layout, byte[] firstStart) {
        format = layout.format();
        charset = !format.encoding().equals(UTF_16)
                ? format.encoding()
                : firstStart[0] == (byte) 0xFF ? UTF_16LE : UTF_16BE;
        mark = List.of(UTF_8, UTF_16BE, UTF_16LE).contains(charset) ? MARK.getBytes(charset) : new byte[0];
        terminator = format.records().unterminated()
                ? new byte[0]
                : format.terminatorOrLineFeed().getBytes(charset);
        recordWidth = layout.columns().stream()
                .mapToInt(column -> Objects.requireNonNullElse(column.width(), 0))
                .sum();
        int start = markOf(firstStart);
        int middle = format.records().header() == null ? start : endOfLine(firstStart, start);
        headerRecord = text(firstStart, start, middle);
        header = format.header() ? text(firstStart, middle, endOfLine(firstStart, middle)) : "";
    }

    /** The length of the byte order mark that a part begins with. */
    int markOf(byte[] start) {
        return has(start, 0, mark) ? mark.length : 0;
    }

    /** The length of the header record and header that follow it. */
    int headersOf(byte[] start) throws RefusedException {
        int at = markOf(start);
        if (!headerRecord.isEmpty() && isHeaderRecord(text(start, at, endOfLine(start, at)))) {
            at = endOfLine(start, at);
        }
        if (!header.isEmpty() && isHeader(text(start, at, endOfLine(start, at)))) {
            at = endOfLine(start, at);
        }
        return at - markOf(start);
    }

    /** The length of the first lines of a part. */
    int lengthOfLines(byte[] start, long lines) {
        int at = markOf(start);
        for (long line = 0; line < lines; line++) {
            at = endOfLine(start, at);
        }
        return at;
    }

    /** A part with a header begins a record, so the one before has ended its last. */
    byte[] missingTerminator(byte[] tail) {
        return tail.length >= terminator.length && has(tail, tail.length - terminator.length, terminator)
                ? new byte[0]
                : terminator;
    }

    String lastLine(byte[] tail) {
        return terminator.length == 0
                ? text(tail, Math.max(0, tail.length - recordWidth), tail.length)
                : requireNonNull(Iterables.getLast(
                        Splitter.on(format.terminatorOrLineFeed()).split(new String(tail, charset).stripTrailing())));
    }

    boolean isTrailerRecord(String line) {
        return format.looksLikeTrailerRecord(line);
    }

    /** In the middle of the file, a trailer record could pass for a row. */
    void refuseTrailer(byte[] tail) throws RefusedException {
        if (isTrailerRecord(lastLine(tail))) {
            throw new RefusedException(ProblemCode.BAD_TRAILER, Message.of("pipeline.part-has-trailer"));
        }
    }

    /** A line that only has the shape may be a row, unless it has the first part's source and date too. */
    private boolean isHeaderRecord(String line) throws RefusedException {
        if (!format.looksLikeHeaderRecord(line)) {
            return false;
        }
        if (line.equals(headerRecord)
                || (!identity(line).isEmpty() && identity(line).equals(identity(headerRecord)))) {
            return true;
        }
        throw new RefusedException(ProblemCode.BAD_HEADER, Message.of("pipeline.part-header-record-differs"));
    }

    private List<String> identity(String line) {
        return TemplateMatcher.match(requireNonNull(format.records().header()), format, line, null)
                .orElse(List.of())
                .stream()
                .filter(value -> value.part().kind() == RecordTemplate.Kind.SOURCE
                        || value.part().kind() == RecordTemplate.Kind.DATE)
                .map(TemplateMatcher.Value::text)
                .toList();
    }

    private boolean isHeader(String line) throws RefusedException {
        if (!line.equals(header)
                && Arrays.equals(
                        line.chars().sorted().toArray(), header.chars().sorted().toArray())) {
            throw new RefusedException(ProblemCode.BAD_HEADER, Message.of("pipeline.part-header-differs"));
        }
        return line.equalsIgnoreCase(header);
    }

    private int endOfLine(byte[] bytes, int from) {
        int end = terminator.length == 0 ? from + recordWidth : from;
        while (end < bytes.length && !has(bytes, end, terminator)) {
            end += mark.length == 2 ? 2 : 1;
        }
        return Math.min(bytes.length, end + terminator.length);
    }

    private String text(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, charset)
                .replace(format.terminatorOrLineFeed(), "")
                .stripTrailing();
    }

    private static boolean has(byte[] bytes, int at, byte[] wanted) {
        return Arrays.equals(bytes, at, Math.min(bytes.length, at + wanted.length), wanted, 0, wanted.length);
    }
}
