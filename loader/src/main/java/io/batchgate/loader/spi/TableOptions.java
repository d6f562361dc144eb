package io.batchgate.loader.spi;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What holds for all loads of one table.
 *
 * @param lookalikes by column, the constants that differ as text from another one with the same {@link #normalForm}
 */
public record TableOptions(AuditColumns audit, Map<String, Set<String>> lookalikes) {
    public static final TableOptions DEFAULT = new TableOptions(AuditColumns.DEFAULT, Map.of());

    private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+(\\.\\d+)?");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    /** The same for two constants that are one number, date or boolean. Each of those is given as a number. */
    public static String normalForm(String constant) {
        if (constant.equalsIgnoreCase("true") || constant.equalsIgnoreCase("false")) {
            return Boolean.parseBoolean(constant) ? "1" : "0";
        }
        String digits = DATE.matcher(constant).matches() ? constant.replace("-", "") : constant;
        return isNumber(digits) ? new BigDecimal(digits).stripTrailingZeros().toPlainString() : constant;
    }

    public static boolean isNumber(String constant) {
        return NUMBER.matcher(constant).matches();
    }
}
