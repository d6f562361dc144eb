package io.batchgate.validator;

import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.problem.RejectSink;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.rows.RowCounts;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.time.LocalDate;

/** A file's unwrapped content, seen through a layout. Both ways of reading it stream, in constant memory. */
public final class DataFile {
    /** Takes {@code full} as whether this is an {@code ALL} file. */
    public DataFile(Content content, Layout layout, LocalDate businessDate, boolean full, ReadLimits limits) {}

    /**
     * Checks every record, and the rows and sums that the control file states. Nothing in the content makes it throw.
     *
     * @param provenWhole whether a size, digest or wrapper has shown that the file has its end
     */
    public Verdict check(ControlStatement control, boolean provenWhole, RejectSink rejects) throws IOException {
        throw new UnsupportedOperationException();
    }

    /**
     * The rows that a check with these counts found good. Reading them throws if their number has changed since.
     */
    public RowSource goodRows(RowCounts checked) throws IOException {
        throw new UnsupportedOperationException();
    }
}
