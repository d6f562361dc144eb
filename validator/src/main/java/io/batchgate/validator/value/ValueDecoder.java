package io.batchgate.validator.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.Message;
import io.batchgate.validator.text.Buffer;

/**
 * Turns a field into a typed value. A decoder is immutable. Refusing a value is as cheap as taking it: the reason is
 * worked out separately, and only when somebody will read it.
 */
public interface ValueDecoder {
    Cells.Shape shape();

    /** Stores the value of this clean UTF-8, which is empty only for text, or returns false. */
    boolean decode(byte[] bytes, int start, int end, Cells cells, int row);

    /** Why {@link #decode} refused this value. The message refers to the value as {@code shown}. */
    Message explain(String value, Message shown);

    /** Whether {@link #decode} takes this value. */
    default boolean accepts(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        Buffer text = new Buffer();
        text.append(bytes, 0, bytes.length);
        return (bytes.length > 0 || shape() == Cells.Shape.TEXT)
                && decode(text.array(), 0, bytes.length, new Cells(shape(), text, 1), 0);
    }
}
