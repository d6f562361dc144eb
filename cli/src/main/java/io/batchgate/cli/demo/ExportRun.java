package io.batchgate.cli.demo;

import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;

/** One of the bank's nightly export runs. It sends each file when it is ready, and the control files at its end. */
enum ExportRun {
    END_OF_DAY(
            LocalTime.of(0, 45),
            new Export("fx-rate", 48),
            new Export("bond-position", 310),
            new Export("branch", 86),
            new Export("deposit-account", 900),
            new Export("deposit-transaction", 4200),
            new Export("loan", 1300),
            new Export("loan-repayment", 240),
            new Export("interest-accrual", 6000),
            new Export("general-ledger", 1800),
            new Export("cheque-image", 150),
            new Export("card-account", 420),
            new Export("card-transaction", 3600),
            new Export("merchant", 1100),
            new Export("card-statement", 4000),
            new Export("customer", 350),
            new Export("complaint", 40),
            new Export("cross-border-payment", 190)),
    PAYMENTS(LocalTime.of(3, 20), new Export("domestic-payment", 2600), new Export("atm-withdrawal", 760));

    private final LocalTime earliest;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes it so
    private final List<Export> exports;

    /** Has about so many rows on a working day. */
    record Export(String feed, int rows) {}

    ExportRun(LocalTime earliest, Export... exports) {
        this.earliest = earliest;
        this.exports = List.of(exports);
    }

    static Stream<Export> allExports() {
        return Stream.of(values()).flatMap(run -> run.exports.stream());
    }

    LocalTime earliest() {
        return earliest;
    }

    List<Export> exports() {
        return exports;
    }
}
