package io.batchgate.validator.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.RowCondition;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.value.Cells;
import io.batchgate.validator.value.ValueDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A test of one row of a batch. It is safe for several threads. */
@FunctionalInterface
public interface RowPredicate {
    RowPredicate NONE = (batch, row) -> false;

    boolean test(RowBatch batch, int row);

    default RowPredicate negate() {
        return (batch, row) -> !test(batch, row);
    }

    /** The test for whether a row with these columns meets any of the conditions. */
    static RowPredicate anyOf(List<RowCondition> conditions, List<Column> columns) {
        return conditions.stream()
                .map(condition -> of(condition, columns))
                .reduce(RowPredicate::or)
                .orElse(NONE);
    }

    static RowPredicate of(RowCondition condition, List<Column> columns) {
        List<String> names = columns.stream().map(Column::name).toList();
        RowPredicate all = NONE.negate();
        for (Map.Entry<String, List<String>> term : condition.values().entrySet()) {
            int column = names.indexOf(term.getKey());
            if (column < 0) {
                return NONE;
            }
            ValueDecoder decoder =
                    Column.of(term.getKey(), columns.get(column).type()).decoder();
            RowPredicate earlier = all;
            RowPredicate own = term.getValue().stream()
                    .filter(decoder::accepts)
                    .map(value -> is(column, decoder, value))
                    .reduce(RowPredicate::or)
                    .orElse(NONE);
            all = (batch, row) -> earlier.test(batch, row) && !batch.isNull(column, row) && own.test(batch, row);
        }
        return all;
    }

    private RowPredicate or(RowPredicate other) {
        return (batch, row) -> test(batch, row) || other.test(batch, row);
    }

    private static RowPredicate is(int column, ValueDecoder decoder, String value) {
        if (decoder.shape() == Cells.Shape.TEXT) {
            byte[] wanted = value.getBytes(UTF_8);
            return (batch, row) -> {
                int start = batch.textStart(column, row);
                return Arrays.equals(
                        batch.utf8(column), start, start + batch.textLength(column, row), wanted, 0, wanted.length);
            };
        }
        Buffer text = Buffer.of(value);
        Cells wanted = new Cells(decoder.shape(), text, 1);
        decoder.decode(text.array(), 0, text.length(), wanted, 0);
        boolean isWide = decoder.shape() == Cells.Shape.WIDE;
        return (batch, row) -> batch.value(column, row) == wanted.value(0)
                && (!isWide || batch.highBits(column, row) == wanted.highBits(0));
    }
}
