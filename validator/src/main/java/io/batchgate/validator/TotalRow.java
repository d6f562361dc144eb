package io.batchgate.validator;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.rows.RowValues;
import io.batchgate.validator.value.Cells;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Notices a last record that is a spreadsheet's total of the others. It would pass every rule, and double each amount.
 * Both signs must agree: a word such as "Total", and a number that is the sum of those above it.
 */
final class TotalRow {
    private static final Pattern WORD = Pattern.compile(
            "(?iu)\\h*((grand |sub-?)?totals?|sum|summe|gesamt|合\\h*[计計]|总\\h*计|總計|総計|小[计計]|합계)\\h*[:：]?\\h*");
    private static final int LONGEST_WORD = 40;

    private final List<Column> columns;
    private final int[] numeric;

    /** They may wrap around, which keeps equal sums equal. */
    private final long[] sums;

    /** Zero is a sum only where debits and credits cancel out, so these note whether any value was not zero. */
    private final long[] bits;

    private long rows;
    private @Nullable Problem problem;

    TotalRow(Schema schema) {
        this.columns = schema.columns();
        this.numeric = IntStream.range(0, columns.size())
                .filter(column -> !schema.layout().loadsTotalRow()
                        && columns.get(column).type().isNumeric())
                .toArray();
        this.sums = new long[numeric.length];
        this.bits = new long[numeric.length];
    }

    /** Adds the next good rows. {@code lastLine} is the line of the last of them. */
    void add(ColumnarBatch batch, long lastLine) {
        int last = batch.size() - 1;
        if (last < 0) {
            return;
        }
        rows += batch.size();
        problem = null;
        for (int index = 0; index < numeric.length; index++) {
            Cells cells = batch.cells(numeric[index]);
            long sum = sums[index];
            long any = bits[index];
            for (int row = 0; row <= last; row++) {
                sum += cells.value(row);
                any |= cells.value(row);
            }
            sums[index] = sum;
            bits[index] = any;
            if (problem == null
                    && rows > 1
                    && any != 0
                    && !cells.isNull(last)
                    && sum == 2 * cells.value(last)
                    && saysTotal(batch, last)) {
                Message name = columns.get(numeric[index]).displayName();
                problem = new Problem(
                        ProblemCode.BAD_VALUE, lastLine, name, Message.of("validator.record.total-row", name));
            }
        }
    }

    Optional<Problem> problem() {
        return Optional.ofNullable(problem);
    }

    static boolean isWord(String value) {
        return WORD.matcher(value).matches();
    }

    private boolean saysTotal(ColumnarBatch batch, int row) {
        return IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).type().isText() && batch.textLength(column, row) <= LONGEST_WORD)
                .mapToObj(column -> RowValues.of(batch, ColumnType.TEXT, column, row))
                .anyMatch(value -> value instanceof String text && isWord(text));
    }
}
