package io.batchgate.validator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Transcoder;
import io.batchgate.validator.text.Utf8;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a record into fields by their widths. For widths in bytes it works on the bytes as sent, and decodes each
 * field by itself, so that half a character at a field's end cannot swallow the start of the next.
 */
final class FixedScanner extends RecordScanner {
    private final int[] widths;
    private final int recordWidth;
    private final boolean countsBytes;
    private final @Nullable Transcoder transcoder;
    private final Buffer sent = new Buffer();
    private final Buffer decoded = new Buffer();
    private boolean blank;
    private int width;

    FixedScanner(Format format, int[] widths) {
        super(format, widths.length + 1);
        this.widths = widths;
        this.recordWidth = IntStream.of(widths).sum();
        this.countsBytes = format.fixed() == Format.Unit.BYTES;
        this.transcoder = countsBytes && !format.encoding().equals(UTF_8) ? Transcoder.of(format.encoding()) : null;
    }

    /** A record of another width has no fields that can be trusted, and counts as having none. */
    @Override
    void scan(byte[] bytes, int from, int limit) {
        super.scan(bytes, from, limit);
        int at = start();
        for (int field = 0; field < widths.length; field++) {
            int next = advance(bytes, at, widths[field]);
            int filled = next;
            while (filled > at && bytes[filled - 1] == ' ') {
                filled--;
            }
            setField(field, at, filled);
            at = next;
        }
        width = countsBytes ? end() - start() : Utf8.codePoints(bytes, start(), end());
        setFields(width == recordWidth ? widths.length : 0);
        int filled = start();
        while (filled < end() && bytes[filled] == ' ') {
            filled++;
        }
        blank = filled == end();
    }

    @Override
    boolean isBlank() {
        return blank;
    }

    /** Decodes the fields, also those of a record that is too short or long. */
    @Override
    void unescape(Buffer text) {
        for (int field = 0; transcoder != null && field < widths.length; field++) {
            int start = text.length();
            decode(transcoder, text, start(field), end(field));
            text.append(decoded.array(), 0, decoded.length());
            setField(field, start, text.length());
        }
    }

    @Override
    String text(Buffer text, int most) {
        if (transcoder == null) {
            return super.text(text, most);
        }
        decode(transcoder, text, start(), start() + Math.min(most, end() - start()));
        return decoded.string(0, decoded.length());
    }

    @Override
    boolean hasBrokenCharacter(Chunk chunk) {
        if (transcoder == null) {
            return super.hasBrokenCharacter(chunk);
        }
        decode(transcoder, chunk.text(), start(), end());
        return Utf8.isBroken(decoded.array(), 0, decoded.length());
    }

    /** Says how the record at hand differs from the feed's. */
    Message explainWidth(Buffer text) {
        String sample = text(text, Hints.SAMPLE);
        Message advice;
        if (countsBytes && sample.codePointCount(0, sample.length()) == recordWidth) {
            advice = Message.of("validator.hint.padded-by-characters");
        } else if (!countsBytes && width < recordWidth && sample.chars().anyMatch(each -> each > 0x7F)) {
            advice = Message.of("validator.hint.padded-by-bytes");
        } else {
            advice = Message.of("validator.hint.pad-fields");
        }
        return countsBytes
                ? Message.of("validator.record.width-in-bytes", width, recordWidth, advice)
                : Message.of("validator.record.width-in-characters", width, recordWidth, advice);
    }

    private int advance(byte[] bytes, int from, int units) {
        if (countsBytes) {
            return Math.min(from + units, end());
        }
        int at = from;
        for (int left = units; left > 0 && at < end(); left--) {
            do {
                at++;
            } while (at < end() && (bytes[at] & 0xC0) == 0x80);
        }
        return at;
    }

    private void decode(Transcoder from, Buffer text, int start, int end) {
        sent.setLength(0);
        sent.append(text.array(), start, end);
        from.transcode(sent, decoded);
    }
}
