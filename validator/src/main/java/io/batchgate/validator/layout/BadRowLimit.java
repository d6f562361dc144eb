package io.batchgate.validator.layout;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.rows.RowCounts;
import java.math.BigDecimal;

/** How many bad rows a file may have and still be accepted: a number of them, or a percentage of those read. */
public record BadRowLimit(BigDecimal amount, boolean percent) {
    public static final BadRowLimit NONE = new BadRowLimit(BigDecimal.ZERO, false);

    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    /** Reads {@code 10} or {@code 0.1%}. */
    public static BadRowLimit parse(String text) {
        if (text.matches("[0-9]{1,18}")) {
            return new BadRowLimit(new BigDecimal(text), false);
        }
        if (text.matches("(100|[0-9]{1,2}(\\.[0-9]{1,12})?) ?%")) {
            return new BadRowLimit(new BigDecimal(text.replace("%", "").strip()), true);
        }
        throw new InvalidValueException(Message.of("validator.layout.bad-row-limit", Wording.quoted(text)));
    }

    public boolean allows(RowCounts rows) {
        BigDecimal most =
                percent ? amount.multiply(BigDecimal.valueOf(rows.read())).divide(HUNDRED) : amount;
        return BigDecimal.valueOf(rows.bad()).compareTo(most) <= 0;
    }
}
