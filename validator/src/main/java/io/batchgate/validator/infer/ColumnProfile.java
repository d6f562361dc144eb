package io.batchgate.validator.infer;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.ColumnType;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What all of one column's values have in common, in constant memory. */
final class ColumnProfile {
    private static final List<Integer> LENGTHS = List.of(16, 32, 64, 128, 255, 500, 1000, 2000);
    private static final Pattern AMOUNT = Pattern.compile("(^|_)(amount|amt|balance|bal|price|fee)(_|$)|金额|余额");
    private static final Pattern CODE = Pattern.compile(
            "(^|_)(account|acct|account_to|account_from|card|iban|phone|mobile|zip|postcode|code|no|number)$|(account|acct)(no|num|number)$|号$|号码$|代码$");

    private final NumberProfile numbers = new NumberProfile();
    private final DateProfile dates = new DateProfile();
    private final Set<String> nullMarkers = new HashSet<>();
    private int longest;
    private boolean hasValue;
    private boolean isEmpty = true;
    private boolean isBoolean = true;

    void add(String field, boolean quoted) {
        longest = Math.max(longest, field.codePointCount(0, field.length()));
        isEmpty &= field.isEmpty() && !quoted;
        String value = StringUtils.strip(field, " ");
        if (NullMarkers.isCommon(value)) {
            nullMarkers.add(value);
        } else if (!value.isEmpty()) {
            hasValue = true;
            isBoolean = isBoolean && value.matches("(?i)true|false");
            numbers.add(value);
            dates.add(value);
        }
    }

    /** Whether no record has anything at all here, as after a trailing delimiter. */
    boolean isEmpty() {
        return isEmpty;
    }

    Set<String> nullMarkers() {
        return nullMarkers;
    }

    /** Empty for a column that does not affect the style of numbers. */
    Optional<NumberProfile> numbers() {
        return hasValue && dates.guess().isEmpty() ? Optional.of(numbers) : Optional.empty();
    }

    /** The type, if every spelling of NULL in the column means that. */
    TypeGuess guess(String name, NumberChoice choice) {
        if (!hasValue) {
            return new TypeGuess(ColumnType.TEXT, null, Message.of("validator.infer.no-values"));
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
        Message ambiguity = choice.ambiguity(numbers);
        if (ambiguity != null || !Collections.disjoint(nullMarkers, NullMarkers.ZERO_DATES)) {
            return text(ambiguity);
        }
        if (!isAmount && dates.ambiguity() != null) {
            return text(dates.ambiguity());
        }
        return numbers.guess(choice.style(), isAmount).orElseGet(() -> text(null));
    }

    /** Text with room for values twice as long. */
    TypeGuess text(@Nullable Message note) {
        ColumnType type = LENGTHS.stream()
                .filter(length -> length >= 2L * longest)
                .findFirst()
                .map(length -> new ColumnType(ColumnType.Kind.VARCHAR, length, 0))
                .orElse(ColumnType.TEXT);
        return new TypeGuess(type, null, note);
    }
}
