package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.validator.Verdict;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.rows.RowCounts;
import java.io.PrintStream;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Receipts for people to read. */
final class ReceiptText {
    static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");

    private ReceiptText() {}

    /** One line for each file, with what stands in its way. */
    static void printTable(List<Receipt> receipts, PrintStream out) {
        Table table = new Table("PATH", "STATE", "VERSION", "ROWS", "RECEIVED", "NOTE");
        for (Receipt receipt : receipts) {
            table.add(
                    receipt.path(),
                    receipt.state(),
                    receipt.version(),
                    receipt.rows() == null ? null : receipt.rows().read(),
                    receipt.received() == null ? null : TIME.format(receipt.received()),
                    note(receipt));
        }
        table.print(out);
    }

    static void print(Receipt receipt, PrintStream out) {
        field(out, "feed", receipt.feed());
        field(out, "state", receipt.state());
        field(out, "message", receipt.message());
        field(out, "version", receipt.version());
        field(out, "received", receipt.received() == null ? null : TIME.format(receipt.received()));
        field(out, "bytes", receipt.bytes());
        field(out, "sha256", receipt.sha256());
        RowCounts rows = receipt.rows();
        if (rows != null) {
            field(
                    out,
                    "rows",
                    rows.read() + " read, " + rows.good() + " good, " + rows.bad() + " bad, " + rows.blank()
                            + " blank");
        }
        receipt.steps().forEach(step -> field(out, "step", describe(step)));
        printFindings(receipt, out);
    }

    static void printFindings(Receipt receipt, PrintStream out) {
        field(out, "stripped", receipt.stripped() == 0 ? null : receipt.stripped() + " damaged characters");
        receipt.drift()
                .forEach(drift -> field(
                        out,
                        "drift",
                        drift.kind() + ", line " + drift.line() + ", column " + drift.column() + ": "
                                + drift.message()));
        receipt.problems().forEach(problem -> field(out, "problem", describe(problem)));
        if (receipt.problems().size() == Verdict.MAX_PROBLEMS) {
            out.println("  Only the first " + Verdict.MAX_PROBLEMS + " problems are listed.");
        }
    }

    /** Why a file is not simply done; empty if there is nothing to say. */
    static String note(Receipt receipt) {
        if (receipt.message() != null) {
            return receipt.message();
        }
        return Stream.concat(
                        receipt.steps().stream()
                                .filter(step -> step.message() != null)
                                .map(ReceiptText::describe),
                        receipt.problems().stream().map(ReceiptText::describe))
                .findFirst()
                .orElse("");
    }

    private static String describe(Problem problem) {
        return problem.code()
                + (problem.line() == null ? "" : ", line " + problem.line())
                + (problem.column() == null ? "" : ", column " + problem.column())
                + ": " + problem.message();
    }

    private static String describe(Receipt.StepReport step) {
        return step.kind() + " " + step.name() + ": " + step.state()
                + (step.rows() == null ? "" : ", " + step.rows() + " rows")
                + (step.message() == null ? "" : ": " + step.message());
    }

    private static void field(PrintStream out, String label, @Nullable Object value) {
        if (value != null) {
            out.printf("  %-9s %s%n", label, Table.printable(value.toString()));
        }
    }
}
