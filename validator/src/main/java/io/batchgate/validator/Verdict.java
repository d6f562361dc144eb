package io.batchgate.validator;

import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.rows.RowCounts;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a check found.
 *
 * @param rows null when the check had to stop before the end of the file
 * @param problems the first {@value #MAX_PROBLEMS}: those of the file as a whole, then those of its records by line
 */
public record Verdict(boolean accepted, @Nullable RowCounts rows, List<Problem> problems) {
    public static final int MAX_PROBLEMS = 100;

    public Verdict {
        problems = List.copyOf(problems);
    }

    static Verdict of(@Nullable RowCounts rows, List<Problem> ofFile, List<Problem> ofRecords) {
        boolean accepted = ofFile.isEmpty() && rows != null && rows.bad() == 0;
        return new Verdict(
                accepted,
                rows,
                Stream.concat(ofFile.stream(), ofRecords.stream())
                        .limit(MAX_PROBLEMS)
                        .toList());
    }
}
