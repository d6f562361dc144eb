package io.batchgate.validator;

import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.rows.RowCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a check found.
 *
 * @param rows null when the check had to stop before the end of the file
 * @param problems the first {@value #MAX_PROBLEMS}: those of the file as a whole, then those of its records by line
 * @param stripped how many NUL and broken characters were removed, because the feed asks for that
 */
public record Verdict(
        boolean accepted, @Nullable RowCounts rows, List<Problem> problems, long stripped, List<Drift> drift) {
    public static final int MAX_PROBLEMS = 100;

    public Verdict {
        problems = problems.stream().limit(MAX_PROBLEMS).toList();
        drift = List.copyOf(drift);
    }

    /** The verdict on a file whose records were not all read. */
    public static Verdict stopped(List<Problem> problems) {
        return new Verdict(false, null, problems, 0, List.of());
    }

    /** The verdict on a file that needed no reading. */
    public static Verdict passed(@Nullable RowCounts rows) {
        return new Verdict(true, rows, List.of(), 0, List.of());
    }
}
