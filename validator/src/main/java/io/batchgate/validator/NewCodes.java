package io.batchgate.validator;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.problem.Wording;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/** The values outside one column's list that were let through: how many, where first, and a few of them. */
final class NewCodes {
    private static final int MAX_EXAMPLES = 10;

    private final Set<String> examples = new LinkedHashSet<>();
    private long rows;
    private long firstLine;

    void add(long line, Supplier<String> value) {
        firstLine = rows++ == 0 ? line : firstLine;
        if (examples.size() < MAX_EXAMPLES) {
            examples.add(Wording.quoted(value.get()));
        }
    }

    /** Adds those of later rows. */
    NewCodes addAll(NewCodes later) {
        rows += later.rows;
        later.examples.stream()
                .takeWhile(each -> examples.size() < MAX_EXAMPLES)
                .forEach(examples::add);
        return this;
    }

    Drift drift(Column column) {
        return new Drift(
                Drift.Kind.NEW_CODE,
                column.displayName(),
                firstLine,
                Message.of("validator.value.new-codes", rows, Message.sensitive(Message.list(examples))));
    }
}
