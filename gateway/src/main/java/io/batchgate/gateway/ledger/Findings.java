package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.Stored;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.rows.RowCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a check leaves in the ledger. It has fewer parts when it had to stop early. */
public record Findings(
        @Nullable Stored content,
        @Nullable RowCounts rows,
        List<Problem> problems,
        @Nullable Blob rejects) {
    public static final Findings NONE = new Findings(null, null, List.of(), null);
}
