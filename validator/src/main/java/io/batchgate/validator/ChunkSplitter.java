package io.batchgate.validator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Transcoder;
import io.batchgate.validator.text.TranscodingStream;
import io.batchgate.validator.text.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a file into chunks at record ends. Where those can be found in the bytes as sent, decoding is left to whoever
 * takes a chunk; otherwise the file is decoded here.
 */
final class ChunkSplitter implements ChunkSource {
    private static final int MIN_SIZE = 16 * 1024;

    /** With a trailer, the last chunk holds at least this much of the file, so that no other has to look for it. */
    private static final int TAIL = 32 * 1024;

    private static final int END_OF_FILE_MARK = 0x1A;
    private static final Pattern FILE_END = Pattern.compile("(\\r?\\n)?\\x1A?");
    private static final ByteOrderMark GB18030_MARK = new ByteOrderMark("GB18030", 0x84, 0x31, 0x95, 0x33);

    private final Format format;
    private final int recordSize;
    private final LongRecordLimiter limiter;
    private final byte[] terminator;
    private final int recordWidth;
    private final int tail;
    private final boolean splitsSentBytes;
    private final RecordEnds ends;
    private final InputStream sent;
    private final Buffer rest = new Buffer();
    private @Nullable InputStream input;
    private int size = MIN_SIZE;

    private boolean ended;
    private boolean oversized;

    /** The width is that of a fixed-width record. */
    ChunkSplitter(Content content, Format format, int recordWidth, int recordSize, LongRecordLimiter limiter)
            throws IOException {
        this.format = format;
        this.recordWidth = recordWidth;
        this.recordSize = recordSize;
        this.limiter = limiter;
        this.terminator = format.terminatorOrLineFeed().getBytes(UTF_8);
        this.tail = format.records().trailer() == null ? 0 : TAIL;
        this.ends = new RecordEnds(format, recordWidth);
        this.splitsSentBytes = ends.worksOnSentBytes();
        this.sent = content.open();
    }

    @Override
    public Chunk newChunk() {
        boolean hasByteWidths = format.fixed() == Format.Unit.BYTES;
        boolean decodes =
                splitsSentBytes && !hasByteWidths && !format.encoding().equals(UTF_8);
        return new Chunk(decodes ? Transcoder.of(format.encoding()) : null, hasByteWidths);
    }

    @Override
    public boolean isOversized() {
        return oversized;
    }

    @Override
    public boolean next(Chunk chunk) throws IOException, UnreadableException {
        if (ended) {
            return false;
        }
        if (input == null) {
            input = afterByteOrderMark();
        }
        releasePermit();
        Buffer bytes = chunk.source();
        bytes.setLength(0);
        bytes.append(rest.array(), 0, rest.length());
        // No chunk is larger than the largest record, so a record that is too large always ends up filling one.
        int most = recordSize + terminator.length + tail;
        long firstLine = line();
        int end = 0;
        while (end == 0) {
            if (bytes.length() == most) {
                throw tooLarge(bytes);
            }
            int wanted = Math.min(most - bytes.length(), Math.max(size, bytes.length() / 4));
            if (!oversized && bytes.length() + wanted > OVERSIZE) {
                limiter.acquire();
                oversized = true;
            }
            int count = input.readNBytes(bytes.reserve(wanted), bytes.length(), wanted);
            bytes.setLength(bytes.length() + count);
            if (count < wanted) {
                ended = true;
                if (format.records().unterminated()) {
                    dropAfterLastRecord(bytes);
                } else {
                    dropEndOfFileMark(bytes);
                }
                chunk.setLines(firstLine, Long.MAX_VALUE);
                return true;
            }
            end = ends.skipWholeRecords(bytes.array(), Math.max(0, bytes.length() - tail));
        }
        rest.setLength(0);
        rest.append(bytes.array(), end, bytes.length());
        bytes.setLength(end);
        chunk.setLines(firstLine, line());
        // What is kept for a chunk grows with its records, so short records make small chunks.
        size = (int) Math.max(MIN_SIZE, Math.min(MAX_SIZE, (long) end * LINES_PER_CHUNK / (line() - firstLine)));
        return true;
    }

    private long line() {
        return ends.lines() + 1;
    }

    private InputStream afterByteOrderMark() throws IOException, UnreadableException {
        Charset encoding = format.encoding();
        if (format.records().areCutByWidth() && format.fixed() == Format.Unit.BYTES) {
            // A binary number may begin like a mark.
            return encoding.equals(UTF_8) && !format.records().holdsBytes()
                    ? BOMInputStream.builder().setInputStream(sent).get()
                    : sent;
        }
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(sent)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .setInclude(true)
                .get();
        String found = marked.getBOMCharsetName();
        if (found != null && !fits(found, encoding.name())) {
            throw new UnreadableException(
                    ProblemCode.BAD_ENCODING, 1, Message.of("validator.file.byte-order-mark", found, encoding));
        }
        return BOMInputStream.builder()
                .setInputStream(splitsSentBytes ? marked : new TranscodingStream(marked, encoding))
                .setByteOrderMarks(
                        splitsSentBytes && encoding.name().equals("GB18030") ? GB18030_MARK : ByteOrderMark.UTF_8)
                .get();
    }

    private static boolean fits(String mark, String encoding) {
        return switch (mark) {
            case "UTF-8" -> encoding.equals("UTF-8") || encoding.equals("CESU-8");
            case "UTF-16BE" -> encoding.contains("UTF-16") && !encoding.endsWith("LE");
            // The mark of UTF-32LE begins with that of UTF-16LE.
            default -> (encoding.contains("UTF-16") || encoding.contains("UTF-32")) && !encoding.endsWith("BE");
        };
    }

    private void dropEndOfFileMark(Buffer bytes) {
        boolean hasOtherMeaning = terminator[terminator.length - 1] == END_OF_FILE_MARK
                || format.delimiter().endsWith(Character.toString(END_OF_FILE_MARK))
                || (format.records().holdsBytes()
                        && !new ByteLines(format, recordWidth)
                                .endsWithTerminator(bytes.array(), 0, bytes.length() - 1));
        if (!hasOtherMeaning && bytes.length() > 0 && bytes.array()[bytes.length() - 1] == END_OF_FILE_MARK) {
            bytes.setLength(bytes.length() - 1);
        }
    }

    /** Drops a line end or end-of-file mark that a transfer has put after the last whole record. */
    private void dropAfterLastRecord(Buffer bytes) {
        boolean countsBytes = format.fixed() == Format.Unit.BYTES;
        int units = countsBytes ? bytes.length() : Utf8.codePoints(bytes.array(), 0, bytes.length());
        units -= units % recordWidth;
        int end = countsBytes ? units : Utf8.skip(bytes.array(), 0, bytes.length(), units);
        // A transfer adds these in ASCII, and a mainframe in its own charset.
        if (Stream.of(UTF_8, countsBytes ? format.encoding() : UTF_8)
                .anyMatch(charset -> FILE_END.matcher(new String(bytes.array(), end, bytes.length() - end, charset))
                        .matches())) {
            bytes.setLength(end);
        }
    }

    private UnreadableException tooLarge(Buffer bytes) {
        if (format.records().unterminated()) {
            return new UnreadableException(
                    ProblemCode.TOO_LARGE,
                    line(),
                    Message.of("validator.record.too-long", recordSize, Message.of("validator.hint.record-length")));
        }
        RecordScanner scanner = new RecordScanner(format, 0);
        scanner.scan(bytes.array(), 0, bytes.length());
        Message advice = scanner.fault() == RecordScanner.QuoteFault.UNCLOSED
                ? Message.of("validator.hint.unclosed-quote", scanner.faultyField() + 1)
                : Hints.terminator(bytes.string(0, Math.min(bytes.length(), Hints.SAMPLE)), format)
                        .orElseGet(() -> Hints.endEachRecord(format));
        return new UnreadableException(
                ProblemCode.TOO_LARGE, line(), Message.of("validator.record.too-long", recordSize, advice));
    }

    private void releasePermit() {
        if (oversized) {
            oversized = false;
            limiter.release();
        }
    }

    @Override
    public void close() throws IOException {
        releasePermit();
        sent.close();
    }
}
