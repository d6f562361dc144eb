package io.batchgate.validator;

import io.batchgate.message.Message;
import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.problem.Wording;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One column's exact sum over all records, bad ones included, to be compared with the stated one. */
final class ControlTotal {
    private final FieldReader reader;
    private final int field;
    private final BigDecimal stated;
    private BigDecimal sum = BigDecimal.ZERO;
    private long unreadable;

    private ControlTotal(FieldReader reader, int field, BigDecimal stated) {
        this.reader = reader;
        this.field = field;
        this.stated = stated;
    }

    static List<ControlTotal> of(ControlStatement control, Schema schema) throws UnreadableException {
        List<String> names =
                schema.fields().stream().map(each -> each.column().name()).toList();
        List<ControlTotal> totals = new ArrayList<>();
        for (Map.Entry<String, BigDecimal> sum : new TreeMap<>(control.sums()).entrySet()) {
            int field = names.indexOf(sum.getKey());
            if (field < 0 || !schema.fields().get(field).column().type().isNumeric()) {
                throw new UnreadableException(
                        List.of(Problem.ofFile(ProblemCode.BAD_CONTROL, cannotSum(sum.getKey(), schema))));
            }
            totals.add(new ControlTotal(schema.fields().get(field), field, sum.getValue()));
        }
        return totals;
    }

    private static Message cannotSum(String name, Schema schema) {
        List<String> numeric = schema.columns().stream()
                .filter(each -> each.type().isNumeric())
                .map(Column::name)
                .toList();
        return numeric.isEmpty()
                ? Message.of("validator.control.sum-without-numeric-columns", Wording.sensitive(name))
                : Message.of("validator.control.sum-not-numeric", Wording.sensitive(name), Wording.list(numeric));
    }

    void addGoodRows(ColumnarBatch batch) {
        sum = sum.add(new BigDecimal(
                batch.cells(reader.index()).sum(batch.size()),
                reader.column().type().scale()));
    }

    /** A number counts as it was sent, even if its column cannot hold it. */
    void addBadRecord(ChunkParser parser, RecordScanner record) {
        if (parser.repeatsHeader()) {
            return;
        }
        BigDecimal number = parser.hasItsFields(record) ? reader.number(parser.chunk(), record, field) : null;
        if (number == null) {
            unreadable++;
        } else {
            sum = sum.add(number);
        }
    }

    Optional<Problem> mismatch() {
        if (sum.compareTo(stated) == 0) {
            return Optional.empty();
        }
        Message name = reader.column().displayName();
        Message mismatch = Message.of(
                "validator.control.total-mismatch",
                name,
                Message.sensitive(stated.toPlainString()),
                Message.sensitive(sum.toPlainString()));
        Message advice = unreadable == 0
                ? Message.of("validator.hint.wrong-pair")
                : Message.of("validator.hint.unreadable-amounts", unreadable);
        return Optional.of(new Problem(ProblemCode.TOTAL_MISMATCH, null, name, Hints.join(mismatch, advice)));
    }
}
