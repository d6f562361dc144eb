package io.batchgate.validator.infer;

import io.batchgate.validator.layout.ColumnType;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What all of one column's values have in common, in constant memory. */
final class ColumnProfile {
    private static final List<Integer> LENGTHS = List.of(16, 32, 64, 128, 255, 500, 1000, 2000);
    private static final Pattern AMOUNT = Pattern.compile("(^|_)(amount|amt|balance|bal|price|fee)(_|$)|金额|余额");
    private static final Pattern CODE = Pattern.compile(
            "(^|_)(account|acct|account_to|account_from|card|iban|phone|mobile|zip|postcode|code|no|number)$|(account|acct)(no|num|number)$|号$|号码$|代码$");

    private final NumberProfile numbers = new NumberProfile();
    private final DateProfile dates = new DateProfile();
    private final Set<String> nullSpellings = new HashSet<>();
    private int longest;
    private boolean hasValue;
    private boolean isVacant = true;
    private boolean isBoolean = true;

    void add(String field, boolean quoted) {
        longest = Math.max(longest, field.codePointCount(0, field.length()));
        isVacant &= field.isEmpty() && !quoted;
        String value = withoutOuterSpaces(field);
        if (NullSpellings.isCommon(value)) {
            nullSpellings.add(value);
        } else if (!value.isEmpty()) {
            hasValue = true;
            isBoolean = isBoolean && value.matches("(?i)true|false");
            numbers.add(value);
            dates.add(value);
        }
    }

    /** Whether no record has anything at all here, as after a trailing delimiter. */
    boolean isVacant() {
        return isVacant;
    }

    Set<String> nullSpellings() {
        return nullSpellings;
    }

    /** Empty for a column that has no say in the style of numbers. */
    Optional<NumberProfile> numbers() {
        return hasValue && dates.guess().isEmpty() ? Optional.of(numbers) : Optional.empty();
    }

    /** The type, if every spelling of NULL in the column means that. */
    TypeGuess guess(String name, NumberChoice choice) {
        if (!hasValue) {
            return new TypeGuess(ColumnType.TEXT, null, "the sample has no value here");
        }
        if (isBoolean) {
            return TypeGuess.of(ColumnType.Kind.BOOLEAN);
        }
        boolean isAmount = AMOUNT.matcher(name).find() && !name.matches(".*(date|time|_dt|_id|日期)");
        if (numbers.isBare() && CODE.matcher(name).find()) {
            return text(null);
        }
        Optional<TypeGuess> date = isAmount && numbers.isBare() ? Optional.empty() : dates.guess();
        if (date.isPresent()) {
            return date.get();
        }
        String doubt = choice.doubt(numbers);
        if (doubt != null || !Collections.disjoint(nullSpellings, NullSpellings.ZERO_DATES)) {
            return text(doubt);
        }
        if (!isAmount && dates.doubt() != null) {
            return text(dates.doubt());
        }
        return numbers.guess(choice.style(), isAmount).orElseGet(() -> text(null));
    }

    /** Text with room for values twice as long. */
    TypeGuess text(@Nullable String note) {
        ColumnType type = LENGTHS.stream()
                .filter(length -> length >= 2L * longest)
                .findFirst()
                .map(length -> new ColumnType(ColumnType.Kind.VARCHAR, length, 0))
                .orElse(ColumnType.TEXT);
        return new TypeGuess(type, null, note);
    }

    private static String withoutOuterSpaces(String field) {
        int start = 0;
        int end = field.length();
        while (start < end && field.charAt(start) == ' ') {
            start++;
        }
        while (start < end && field.charAt(end - 1) == ' ') {
            end--;
        }
        return field.substring(start, end);
    }
}
