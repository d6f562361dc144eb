package io.batchgate.gateway.config;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.ColumnType;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a column's values are hidden from a target.
 *
 * @param first how many leading characters {@code keep} leaves, as {@code last} is for the trailing ones
 */
public record Mask(Kind kind, int first, int last) {
    /** The digits of an HMAC-SHA-256 in hexadecimal. */
    public static final ColumnType HASH_TYPE = new ColumnType(ColumnType.Kind.VARCHAR, 64, 0);

    private static final Pattern KEEP = Pattern.compile("keep\\( *(\\d{1,6}) *, *(\\d{1,6}) *\\)");

    public enum Kind {
        KEEP,
        HASH,
        BLANK
    }

    static Mask parse(String text) {
        Matcher keep = KEEP.matcher(text);
        if (keep.matches()) {
            return new Mask(Kind.KEEP, Integer.parseInt(keep.group(1)), Integer.parseInt(keep.group(2)));
        }
        return switch (text) {
            case "hash" -> new Mask(Kind.HASH, 0, 0);
            case "blank" -> new Mask(Kind.BLANK, 0, 0);
            default -> throw Values.expected(Message.of("config.form.mask"), text);
        };
    }

    @Override
    public String toString() {
        return kind == Kind.KEEP
                ? "keep(" + first + "," + last + ")"
                : kind.name().toLowerCase(Locale.ROOT);
    }
}
