package io.batchgate.validator.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.Message;
import io.batchgate.validator.problem.Wording;
import java.util.regex.Pattern;

/** Accepts only values that a regular expression matches whole. */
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
    public Message explain(String value, Message shown) {
        return type.accepts(value)
                ? Message.of("validator.value.no-match", shown, Wording.quoted(expression.pattern()))
                : type.explain(value, shown);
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
