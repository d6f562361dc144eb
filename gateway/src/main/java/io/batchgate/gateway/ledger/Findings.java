package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.Stored;
import io.batchgate.validator.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What a check leaves in the ledger.
 *
 * @param content the unwrapped bytes, if the check got that far
 */
public record Findings(
        Verdict verdict, @Nullable Stored content, @Nullable Blob rejects) {
    public static final Findings NONE = new Findings(Verdict.passed(null), null, null);
}
