package io.batchgate.validator.value;

import static io.batchgate.validator.text.Utf8.isDigit;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.Message;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Swar;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers with a decimal comma or grouped digits. Groups must be whole, so that {@code 1.5} is never read as 15 where
 * the point groups thousands.
 */
public final class StyledNumberDecoder implements ValueDecoder {
    private final ValueDecoder plain;
    private final byte mark;
    private final @Nullable String grouping;
    private final byte[][] separators;

    public StyledNumberDecoder(ValueDecoder plain, String decimalMark, @Nullable String grouping) {
        this.plain = plain;
        this.mark = (byte) decimalMark.charAt(0);
        this.grouping = grouping;
        // Spreadsheets write the space between groups as one that does not break.
        this.separators = (" ".equals(grouping) ? Stream.of(" ", "\u00a0", "\u202f") : Stream.ofNullable(grouping))
                .map(each -> each.getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    @Override
    public Cells.Shape shape() {
        return plain.shape();
    }

    @Override
    public boolean decode(byte[] bytes, int start, int end, Cells cells, int row) {
        // The plain spelling is needed only for a moment, so it goes in the free space after the text.
        Buffer text = cells.text();
        byte[] scratch = text.reserve(end - start);
        int plainEnd = normalize(bytes, start, end, scratch, text.length());
        return plainEnd >= 0 && plain.decode(scratch, text.length(), plainEnd, cells, row);
    }

    /** The value with a decimal point and no grouping; null if it is not in this style. */
    public @Nullable String normalized(String value) {
        Buffer text = Buffer.of(value);
        byte[] scratch = new byte[text.length()];
        int end = normalize(text.array(), 0, text.length(), scratch, 0);
        return end < 0 ? null : new String(scratch, 0, end, UTF_8);
    }

    @Override
    public Message explain(String value, Message shown) {
        String normalized = normalized(value);
        if (normalized != null) {
            return plain.explain(normalized, shown);
        }
        String example = "1" + Objects.requireNonNullElse(grouping, "") + "234" + (char) mark + "56";
        return Message.of("validator.value.number-style", shown, Wording.quoted(example));
    }

    /** Returns where the plain spelling ends in the target, or -1. */
    private int normalize(byte[] bytes, int start, int end, byte[] target, int offset) {
        int written = offset;
        int at = start;
        if (at < end && (bytes[at] == '-' || bytes[at] == '+')) {
            target[written++] = bytes[at++];
        }
        int first = at;
        int groups = 0;
        int digits = 0;
        while (at < end && bytes[at] != mark) {
            if (isDigit(bytes[at])) {
                target[written++] = bytes[at++];
                digits++;
                continue;
            }
            int length = Swar.markLength(bytes, at, end, separators);
            // Inner groups of two are how India writes lakhs.
            if (length == 0 || digits > 3 || digits < (groups == 0 ? 1 : 2) || bytes[first] == '0') {
                return -1;
            }
            at += length;
            groups++;
            digits = 0;
        }
        if (groups > 0 && digits != 3) {
            return -1;
        }
        if (at < end) {
            target[written++] = '.';
            for (at++; at < end && isDigit(bytes[at]); at++) {
                target[written++] = bytes[at];
            }
        }
        return at == end ? written : -1;
    }
}
