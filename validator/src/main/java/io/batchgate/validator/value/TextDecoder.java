package io.batchgate.validator.value;

import io.batchgate.message.Message;
import io.batchgate.validator.text.Utf8;

/** Text exactly as it was sent, up to a number of code points. */
public record TextDecoder(int longest) implements ValueDecoder {
    @Override
    public Cells.Shape shape() {
        return Cells.Shape.TEXT;
    }

    @Override
    public boolean decode(byte[] bytes, int start, int end, Cells cells, int row) {
        cells.setText(row, start, end);
        return end - start <= longest || Utf8.codePoints(bytes, start, end) <= longest;
    }

    @Override
    public Message explain(String value, Message shown) {
        return Message.of("validator.value.too-long", shown, value.codePointCount(0, value.length()), longest);
    }
}
