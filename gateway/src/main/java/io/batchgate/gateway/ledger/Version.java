package io.batchgate.gateway.ledger;

import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.validator.rows.RowCounts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One acknowledged content of a file, and what the check made of it. Its uploads point at it, and only
 * {@link FileLifecycle} changes it.
 *
 * @param controlFirst whether its control file was there before the data
 * @param number given when it is first accepted, held or rejected
 * @param message why it is not on its way, if there is more to say than its state
 * @param content the unwrapped bytes, once a check has got that far
 * @param rechecked whether it is to be read anew, even if it has the accepted content
 * @param mismatched whether another control file could still get it accepted
 * @param removed whether retention has taken its files from the store
 * @param originId the version that it was copied or derived from, if the ledger knows
 * @param restricted whether it was derived with {@code drop}, {@code mask} or {@code where}
 */
public record Version(
        long id,
        long fileId,

        long definitionId,
        @Nullable Long controlId,
        boolean controlFirst,
        VersionState state,
        @Nullable Integer number,
        @Nullable Message message,
        Instant received,
        @Nullable StoredBlob content,
        @Nullable RowCounts rows,
        long stripped,
        @Nullable Blob rejects,
        boolean rechecked,
        boolean mismatched,
        boolean removed,
        @Nullable Long originId,
        boolean derived,
        boolean restricted) {

    /** Whether a check has had the last word on it. */
    public boolean isSettled() {
        return switch (state) {
            case WAITING, CHECKING, ABANDONED -> false;
            case REJECTED -> !mismatched;
            case ACCEPTED, HELD, SUPERSEDED, REFUSED, REPEATED, WITHDRAWN -> true;
        };
    }

    /** Whether it waits for its control file, or is being checked. */
    public boolean isArriving() {
        return state == VersionState.WAITING || state == VersionState.CHECKING;
    }

    /** Whether the target of its path may get it. A copy from before values were hidden still has them. */
    public boolean isAllowed(FilePath path, Feeds feeds) {
        return restricted || !feeds.restricts(path);
    }

    public boolean hasContent(String sha256) {
        return content != null && content.sha256().equals(sha256);
    }
}
