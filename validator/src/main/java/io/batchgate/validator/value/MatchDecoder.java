package io.batchgate.validator.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.problem.Wording;
import java.util.regex.Pattern;

/** Takes only values that a regular expression matches whole. */
public record MatchDecoder(ValueDecoder type, Pattern expression) implements ValueDecoder {
    @Override
    public Cells.Shape shape() {
        return type.shape();
    }

    @Override
    public boolean decode(byte[] bytes, int start, int end, Cells cells, int row) {
        return type.decode(bytes, start, end, cells, row) && matches(new String(bytes, start, end - start, UTF_8));
    }

    @Override
    public String explain(String value) {
        return type.takes(value)
                ? Wording.quoted(value) + " does not match the column's rule " + Wording.quoted(expression.pattern())
                : type.explain(value);
    }

    private boolean matches(String value) {
        try {
            return expression.matcher(value).matches();
        } catch (StackOverflowError e) {
            // Java matches a repeated group by recursion, so a long enough value cannot be shown to match.
            return false;
        }
    }
}
