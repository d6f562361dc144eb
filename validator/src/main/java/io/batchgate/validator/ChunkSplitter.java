package io.batchgate.validator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Swar;
import io.batchgate.validator.text.Transcoder;
import io.batchgate.validator.text.TranscodingStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a file into chunks at record ends. Where those can be found in the bytes as sent, decoding is left to whoever
 * takes a chunk; otherwise the file is decoded here.
 */
final class ChunkSplitter implements Closeable {
    private static final int MIN_SIZE = 16 * 1024;
    private static final int MAX_SIZE = 128 * 1024;
    private static final int LINES_PER_CHUNK = 4096;
    private static final int END_OF_FILE_MARK = 0x1A;
    private static final ByteOrderMark GB18030_MARK = new ByteOrderMark("GB18030", 0x84, 0x31, 0x95, 0x33);

    private final Format format;
    private final int recordSize;
    private final LongRecordLimiter limiter;
    private final byte[] terminator;
    private final byte[] quote;
    private final boolean splitsSentBytes;
    private final RecordScanner scanner;
    private final InputStream sent;
    private final Buffer rest = new Buffer();
    private @Nullable InputStream input;
    private int size = MIN_SIZE;
    private long line = 1;
    private boolean ended;
    private boolean oversized;

    ChunkSplitter(Content content, Format format, int recordSize, LongRecordLimiter limiter) throws IOException {
        String ending = format.terminatorOrLineFeed();
        String quoting = Objects.requireNonNullElse(format.quote(), "");
        this.format = format;
        this.recordSize = recordSize;
        this.limiter = limiter;
        this.terminator = ending.getBytes(UTF_8);
        this.quote = quoting.getBytes(UTF_8);
        boolean terminatorAlone = format.fixed() != null || (terminator.length == 1 && quote.length == 0);
        this.splitsSentBytes = Transcoder.canFindInBytes(
                format.encoding(), terminatorAlone ? ending : ending + quoting + format.delimiter());
        this.scanner = new RecordScanner(format, 0);
        this.sent = content.open();
    }

    Chunk newChunk() {
        boolean hasByteWidths = format.fixed() == Format.Unit.BYTES;
        boolean decodes =
                splitsSentBytes && !hasByteWidths && !format.encoding().equals(UTF_8);
        return new Chunk(decodes ? Transcoder.of(format.encoding()) : null, hasByteWidths);
    }

    /** Whether a long record has made the latest chunk much larger than others. If so, let go of it before the next. */
    boolean isOversized() {
        return oversized;
    }

    /** Fills the chunk with the next records, or returns false after the last. */
    boolean next(Chunk chunk) throws IOException, UnreadableException {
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
        int most = recordSize + terminator.length;
        long firstLine = line;
        int end = 0;
        while (end == 0) {
            if (bytes.length() == most) {
                throw tooLarge(bytes);
            }
            int wanted = Math.min(most - bytes.length(), Math.max(size, bytes.length() / 4));
            if (!oversized && bytes.length() + wanted > 2 * MAX_SIZE) {
                limiter.acquire();
                oversized = true;
            }
            int count = input.readNBytes(bytes.reserve(wanted), bytes.length(), wanted);
            bytes.setLength(bytes.length() + count);
            if (count < wanted) {
                ended = true;
                dropEndOfFileMark(bytes);
                chunk.setLines(firstLine, Long.MAX_VALUE);
                return true;
            }
            end = skipWholeRecords(bytes.array(), bytes.length());
        }
        rest.setLength(0);
        rest.append(bytes.array(), end, bytes.length());
        bytes.setLength(end);
        chunk.setLines(firstLine, line);
        // What is kept for a chunk grows with its records, so short records make small chunks.
        size = (int) Math.max(MIN_SIZE, Math.min(MAX_SIZE, (long) end * LINES_PER_CHUNK / (line - firstLine)));
        return true;
    }

    /** Counts the lines of the records that end in these bytes, and returns where the last of them ends. */
    private int skipWholeRecords(byte[] bytes, int length) {
        if (terminator.length == 1 && (quote.length == 0 || Swar.indexOf(bytes, 0, length, quote[0]) < 0)) {
            int end = length;
            while (end > 0 && bytes[end - 1] != terminator[0]) {
                end--;
            }
            line += Swar.count(bytes, 0, end, terminator[0]);
            return end;
        }
        int end = 0;
        for (scanner.scan(bytes, 0, length); scanner.isTerminated(); scanner.scan(bytes, end, length)) {
            line += scanner.lines();
            end = scanner.next();
        }
        return end;
    }

    private InputStream afterByteOrderMark() throws IOException, UnreadableException {
        Charset encoding = format.encoding();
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
                || format.delimiter().endsWith(Character.toString(END_OF_FILE_MARK));
        if (!hasOtherMeaning && bytes.length() > 0 && bytes.array()[bytes.length() - 1] == END_OF_FILE_MARK) {
            bytes.setLength(bytes.length() - 1);
        }
    }

    private UnreadableException tooLarge(Buffer bytes) {
        scanner.scan(bytes.array(), 0, bytes.length());
        Message advice = scanner.fault() == RecordScanner.QuoteFault.UNCLOSED
                ? Message.of("validator.hint.unclosed-quote", scanner.faultyField() + 1)
                : Hints.terminator(bytes.string(0, Math.min(bytes.length(), Hints.SAMPLE)), format)
                        .orElseGet(() -> Hints.endEachRecord(format));
        return new UnreadableException(
                ProblemCode.TOO_LARGE, line, Message.of("validator.record.too-long", recordSize, advice));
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
