package io.batchgate.validator.layout;

import io.batchgate.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * How a feed's numbers are spelled.
 *
 * @param grouping what may stand between groups of digits; null if nothing does
 */
public record NumberStyle(String decimalMark, @Nullable String grouping) {
    public static final NumberStyle PLAIN = new NumberStyle(".", null);

    public NumberStyle {
        if (!decimalMark.equals(".") && !decimalMark.equals(",")) {
            throw new LayoutException("decimal-mark", Message.of("validator.layout.bad-decimal-mark"));
        }
        if (grouping != null && (grouping.length() != 1 || "+-0123456789".contains(grouping))) {
            throw new LayoutException("grouping", Message.of("validator.layout.bad-grouping"));
        }
        if (decimalMark.equals(grouping)) {
            throw new LayoutException("grouping", Message.of("validator.layout.grouping-is-decimal-mark"));
        }
    }
}
