package io.batchgate.validator;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.problem.Wording;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/** The values outside one column's list that were let through: how many, where first, and a few of them. */
final class NewCodes {
    private static final int MOST_EXAMPLES = 10;

    private final Set<String> examples = new LinkedHashSet<>();
    private long rows;
    private long firstLine;

    void add(long line, Supplier<String> value) {
        firstLine = rows++ == 0 ? line : firstLine;
        if (examples.size() < MOST_EXAMPLES) {
            examples.add(Wording.quoted(value.get()));
        }
    }

    /** Takes in those of later rows. */
    NewCodes addAll(NewCodes later) {
        rows += later.rows;
        later.examples.stream()
                .takeWhile(each -> examples.size() < MOST_EXAMPLES)
                .forEach(examples::add);
        return this;
    }

    Drift drift(Column column) {
        return new Drift(
                Drift.Kind.NEW_CODE,
                column.name(),
                firstLine,
                Wording.count(rows, "row") + " with a code that the feed does not list: "
                        + String.join(", ", examples));
    }
}
