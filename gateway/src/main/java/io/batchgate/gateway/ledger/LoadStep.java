package io.batchgate.gateway.ledger;

import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import org.jspecify.annotations.Nullable;

/**
 * A step that loads or unloads, with what planning needs of its file and version.
 *
 * @param sha256 of the version's content; null once the version has been refused
 * @param removed whether retention has taken the version from the store
 * @param pastGap whether an earlier release has let it past a gap
 * @param wasDone whether it has ever been done, even if it has been reopened since
 * @param originId the version from which its own was copied or derived
 * @param baseIds for a file of changes, the versions since which it has the changes, each between spaces
 */
public record LoadStep(
        long id,
        long fileId,
        FilePath path,
        Step.Kind kind,
        long versionId,
        long definitionId,
        @Nullable String sha256,
        VersionState versionState,
        boolean removed,
        String attemptId,
        boolean current,
        Step.State state,
        Step.Approval approval,
        Hold heldFor,
        boolean pastGap,
        boolean wasDone,
        @Nullable Long rows,
        @Nullable Message message,
        int slot,
        @Nullable Long originId,
        @Nullable String baseIds) {
    /** What a held load has told the operator. A release approves only that. */
    public enum Hold {
        NOTHING,
        GAP,
        LOSS
    }

    public boolean isReleasedFor(Hold hold) {
        return approval == Step.Approval.RELEASED && heldFor == hold;
    }

    /** False for changes that were made against another full file than the one that an earlier step's file stands for. */
    public boolean followsOn(LoadStep earlier) {
        return baseIds == null || earlier.originId == null || baseIds.contains(" " + earlier.originId + " ");
    }

    /** Whether no gap before its file counts. */
    public boolean ignoresGaps() {
        return pastGap || isReleasedFor(Hold.GAP);
    }

    /** Whether a person has asked for it, so that the table must have the file under this very attempt. */
    public boolean isDemanded() {
        return !state.isOver() && (approval == Step.Approval.RERUN || approval == Step.Approval.RELEASED);
    }

    /** Whether it loads a version that belongs in the table, or would if no later one did. */
    public boolean isInForce() {
        return kind == Step.Kind.LOAD && approval != Step.Approval.AWAITED && versionState == VersionState.ACCEPTED;
    }
}
