package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.service.commands.LocalCheck;
import io.batchgate.validator.rows.RowCounts;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** A check's verdict for people: one table of the file, one of its problems by kind, and the first of them in full. */
final class CheckSummary {
    private CheckSummary() {}

    static void print(Path file, LocalCheck check, Duration took, PrintStream out) {
        Receipt receipt = check.receipt();
        Optional<RowCounts> rows = Optional.ofNullable(receipt.rows());
        Table summary =
                new Table("FILE", "FEED", "CONTROL", "VERDICT", "READ", "GOOD", "BAD", "BLANK", "BYTES", "SECONDS");
        summary.add(
                file.getFileName(),
                receipt.feed(),
                check.controlFile() == null ? "none" : "used",
                receipt.state(),
                rows.map(RowCounts::read).orElse(null),
                rows.map(RowCounts::good).orElse(null),
                rows.map(RowCounts::bad).orElse(null),
                rows.map(RowCounts::blank).orElse(null),
                receipt.bytes(),
                BigDecimal.valueOf(took.toMillis() / 10, 2));
        summary.print(out);
        if (!check.tally().isEmpty()) {
            Table kinds = new Table("PROBLEM", "COLUMN", "COUNT");
            check.tally().forEach((kind, count) -> kinds.add(kind.code(), kind.column(), count));
            out.println();
            kinds.print(out);
        }
        if (!receipt.problems().isEmpty() || !receipt.drift().isEmpty() || receipt.stripped() > 0) {
            out.println();
            ReceiptText.printFindings(receipt, out);
        }
    }
}
