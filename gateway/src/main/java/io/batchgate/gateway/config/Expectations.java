package io.batchgate.gateway.config;

import io.batchgate.message.Message;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A feed's {@code expect} section: how a file may differ from earlier ones before it is held for a person.
 *
 * @param shrink the percentage of good rows that a file may lose; null for any
 * @param growth the percentage that it may gain; null for any
 */
public record Expectations(
        @Nullable BigDecimal shrink, @Nullable BigDecimal growth, boolean holdsRepeats) {

    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    static final SectionKeys KEYS = new SectionKeys("expect");
    private static final Key<Optional<BigDecimal>> SHRINK =
            KEYS.withDefault("shrink", ValueType.text(Expectations::loss), "50%");
    private static final Key<Optional<BigDecimal>> GROWTH =
            KEYS.withDefault("growth", ValueType.text(Expectations::percentage), "any");
    private static final Key<Boolean> ALLOWS_REPEATS = KEYS.flag("repeats", "hold", "allow");

    static Expectations read(Section expect) {
        return new Expectations(
                expect.get(SHRINK).orElse(null), expect.get(GROWTH).orElse(null), !expect.get(ALLOWS_REPEATS));
    }

    /** Whether a change from one number of rows to another is within the limits. */
    public boolean allows(long before, long after) {
        BigDecimal limit = after < before ? shrink : growth;
        BigDecimal change = BigDecimal.valueOf(Math.abs(after - before));
        return limit == null || change.multiply(HUNDRED).compareTo(limit.multiply(BigDecimal.valueOf(before))) <= 0;
    }

    private static Optional<BigDecimal> loss(String text) {
        Optional<BigDecimal> loss = percentage(text);
        if (loss.isPresent() && loss.get().compareTo(HUNDRED) > 0) {
            throw Values.expected(Message.of("config.form.loss"), text);
        }
        return loss;
    }

    private static Optional<BigDecimal> percentage(String text) {
        if (text.equals("any")) {
            return Optional.empty();
        }
        if (!text.matches("[0-9]{1,9}(\\.[0-9]{1,9})? ?%")) {
            throw Values.expected(Message.of("config.form.percentage"), text);
        }
        return Optional.of(new BigDecimal(text.replace("%", "").strip()));
    }
}
