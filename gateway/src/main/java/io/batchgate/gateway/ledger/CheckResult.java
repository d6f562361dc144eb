package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.validator.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What a check leaves in the ledger.
 *
 * @param content the unwrapped bytes, if the check got that far
 */
public record CheckResult(
        Verdict verdict,
        @Nullable StoredBlob content,
        @Nullable Blob rejects) {
    public static final CheckResult NONE = new CheckResult(Verdict.passed(null), null, null);
}
