package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.validator.rows.RowCounts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One acknowledged data upload of a file, and what the check made of it.
 *
 * @param controlFirst whether its control file was there before the data
 * @param number given when it is first accepted or rejected
 * @param message why it is not on its way, if there is more to say than its state
 * @param content the unwrapped bytes, once a check has got that far
 * @param rechecked whether it is to be read anew, even if it has the accepted content
 * @param mismatched whether another control file could still get it accepted
 * @param removed whether retention has taken its files from the store
 */
public record Version(
        long id,
        long fileId,
        long uploadId,
        long definitionId,
        @Nullable Long controlId,
        boolean controlFirst,
        State state,
        @Nullable Integer number,
        @Nullable String message,
        Instant received,
        @Nullable StoredBlob content,
        @Nullable RowCounts rows,
        long stripped,
        @Nullable Blob rejects,
        boolean rechecked,
        boolean mismatched,
        boolean removed) {

    public enum State {
        WAITING,
        CHECKING,
        REJECTED,
        ACCEPTED,
        /** It has the accepted version's content, and so changed nothing. */
        REPEATED,
        /** An operator has taken the file back. */
        WITHDRAWN,
        /** Its sender replaced or deleted it while it waited for its control file. */
        ABANDONED
    }

    /** Whether a check has had the last word on it. */
    public boolean isSettled() {
        return state == State.ACCEPTED
                || state == State.REPEATED
                || state == State.WITHDRAWN
                || (state == State.REJECTED && !mismatched);
    }
}
