package io.batchgate.gateway.ledger;

import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import org.jspecify.annotations.Nullable;

/**
 * One path of the scheme, and which of its uploads and versions matter now.
 *
 * @param feed the feed's id when the file last came
 * @param notice what the receipt says until data next comes: that the file was withdrawn, or is being extracted
 * @param receivingId the data upload that is open or interrupted
 * @param controlId the control file that no data is using
 * @param listedId the version that the target last saw in a listing
 * @param fetchedId the version that the target last opened
 * @param hiddenDataId the version that the target has deleted from its own view
 * @param hiddenControlId the version whose {@code .ok} file the target has deleted
 */
public record TrackedFile(
        long id,
        FilePath path,
        String feed,
        @Nullable Message notice,
        boolean noticeFailed,
        @Nullable Long receivingId,
        @Nullable Long controlId,
        @Nullable Long acceptedId,
        @Nullable Long listedId,
        @Nullable Long fetchedId,
        @Nullable Long hiddenDataId,
        @Nullable Long hiddenControlId) {}
