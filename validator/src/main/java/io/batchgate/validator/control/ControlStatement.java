package io.batchgate.validator.control;

import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.rows.RowCounts;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a control file says of its data file. Bytes and digests describe the file as uploaded; rows and sums describe
 * its records, bad ones included.
 *
 * @param digests in lower-case hex
 * @param sums by column name, in lower case
 */
public record ControlStatement(
        @Nullable Long bytes, @Nullable Long rows, Map<DigestAlgorithm, String> digests, Map<String, BigDecimal> sums) {
    public static final ControlStatement NOTHING = new ControlStatement(null, null, Map.of(), Map.of());

    /**
     * Reads a control file in any of its layouts.
     *
     * @param isDataFile whether a file name, without its folder, means the data file that this one goes with
     */
    public static ControlStatement parse(byte[] content, ControlSyntax syntax, Predicate<String> isDataFile)
            throws BadControlException {
        throw new UnsupportedOperationException();
    }

    /** Whether a file that matches this statement cannot have lost its end. */
    public boolean provesWhole() {
        return bytes != null || !digests.isEmpty();
    }

    /** Whether the stated row count, if there is one, fits these counts. It may include blank lines or not. */
    public boolean fitsRows(RowCounts counts) {
        return rows == null || rows == counts.read() || rows == counts.read() + counts.blank();
    }

    /**
     * Compares the stated size and digests with an upload. It reads the upload only for a digest other than SHA-256,
     * and only if the size is right.
     */
    public List<Problem> compareUpload(long size, String sha256, Content upload) throws IOException {
        throw new UnsupportedOperationException();
    }
}
