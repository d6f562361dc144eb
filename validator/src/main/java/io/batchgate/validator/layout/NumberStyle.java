package io.batchgate.validator.layout;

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
            throw new LayoutException("decimal-mark", "the decimal mark is \".\" or \",\"");
        }
        if (grouping != null && (grouping.length() != 1 || "+-0123456789".contains(grouping))) {
            throw new LayoutException("grouping", "grouping is one character, such as \",\", \".\", \"'\" or \" \"");
        }
        if (decimalMark.equals(grouping)) {
            throw new LayoutException("grouping", "grouping cannot be the decimal mark; set decimal-mark too");
        }
    }
}
