package io.batchgate.cli.demo;

import io.batchgate.validator.layout.Column;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.SplittableRandom;

/** Field values that look like a bank's, chosen by a column's type and name. */
record ValueGenerator(SplittableRandom random, LocalDate date) {
    private static final List<String> FAMILY_NAMES = List.of("王", "李", "张", "刘", "陈", "杨", "黄", "赵", "吴", "周");
    private static final List<String> GIVEN_NAMES = List.of("伟", "芳", "娜", "敏", "静", "磊", "洋", "秀英", "建华", "子涵");
    private static final long FIRST_NUMBER = 62_000_000;
    private static final int KNOWN_NUMBERS = 3000;

    /** The serial makes a key. The variant applies if it fits the column. */
    String of(Column column, long serial, FileVariant variant) {
        if (column.key()) {
            return Long.toString(FIRST_NUMBER + serial);
        }
        if (!column.values().isEmpty()) {
            return variant == FileVariant.NEW_CODE ? "CHAT" : oneOf(column.values());
        }
        return switch (column.type().kind()) {
            case DECIMAL -> amount(column.type().scale()) + (variant == FileVariant.HALF_CENTS ? "5" : "");
            case DATE -> date.plusDays(random.nextInt(20, 3650)).toString();
            case TIMESTAMP ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                        date.atTime(LocalTime.ofSecondOfDay(random.nextInt(6 * 3600, 24 * 3600))));
            default ->
                column.name().endsWith("_no")
                        ? Long.toString(FIRST_NUMBER + random.nextInt(KNOWN_NUMBERS))
                        : oneOf(FAMILY_NAMES) + oneOf(GIVEN_NAMES);
        };
    }

    /** Money is mostly small and now and then large. What has more decimals is an exchange rate. */
    private String amount(int scale) {
        double value = scale > 2 ? random.nextDouble(0.9, 8) : Math.exp(6.5 + 1.6 * random.nextGaussian());
        return BigDecimal.valueOf((long) (value * Math.pow(10, scale)), scale).toPlainString();
    }

    /** Earlier ones are more common. */
    private String oneOf(List<String> choices) {
        return choices.get(Math.min(random.nextInt(choices.size()), random.nextInt(choices.size())));
    }
}
