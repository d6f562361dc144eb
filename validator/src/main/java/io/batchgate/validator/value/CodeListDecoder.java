package io.batchgate.validator.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.Message;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.text.Buffer;
import java.util.List;
import java.util.stream.IntStream;

/** Accepts only listed values. They are compared as typed, so {@code 01} is the listed integer {@code 1}. */
public final class CodeListDecoder implements ValueDecoder {
    private final ValueDecoder type;
    private final Message listed;
    private final Cells codes;
    private final int[] sorted;

    /** The type must accept all the values. */
    public CodeListDecoder(ValueDecoder type, List<String> values) {
        Buffer text = new Buffer();
        Cells typed = new Cells(type.shape(), text, values.size());
        for (int row = 0; row < values.size(); row++) {
            byte[] bytes = values.get(row).getBytes(UTF_8);
            text.append(bytes, 0, bytes.length);
            type.decode(text.array(), text.length() - bytes.length, text.length(), typed, row);
        }
        this.type = type;
        this.listed = Wording.list(values);
        this.codes = typed;
        this.sorted = IntStream.range(0, values.size())
                .boxed()
                .sorted((one, other) -> typed.compare(one, typed, other))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    @Override
    public Cells.Shape shape() {
        return type.shape();
    }

    @Override
    public boolean decode(byte[] bytes, int start, int end, Cells cells, int row) {
        return type.decode(bytes, start, end, cells, row) && lists(cells, row);
    }

    /** Whether a decoded value is one of the list. */
    public boolean lists(Cells cells, int row) {
        int low = 0;
        int high = sorted.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = cells.compare(row, codes, sorted[middle]);
            if (order == 0) {
                return true;
            } else if (order < 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return false;
    }

    @Override
    public Message explain(String value, Message shown) {
        return Message.of("validator.value.unlisted-code", shown, listed);
    }
}
