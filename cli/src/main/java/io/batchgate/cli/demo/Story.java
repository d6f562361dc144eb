package io.batchgate.cli.demo;

import io.batchgate.cli.demo.Script.Slot;
import io.batchgate.gateway.ledger.model.Alert;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;

/** What goes wrong at the bank, and what is done about it. The console opens at {@code opening}. */
record Story(Script script, LocalDate first, LocalDate tonight, Instant opening) {
    private static final Duration BETWEEN_LAST_FILES = Duration.ofMinutes(3);

    void tell() {
        badRowsWithinTheLimit(past(15));
        paymentsComeLate(past(30));
        aJobIsPaused(past(45));
        aRejectionIsMended(past(55));
        aNewCodeAppears(past(65));
        aDateIsSkipped(past(75));
        theLedgerIsCorrected(past(90));
        tonightSoFar();
        theRestOfTonight();
    }

    /** Incidents are placed by a share of the stretch, so that a short one has them all. */
    private LocalDate past(int percent) {
        return first.plusDays(ChronoUnit.DAYS.between(first, tonight) * percent / 100);
    }

    private void badRowsWithinTheLimit(LocalDate date) {
        script.twist(new Slot("card-transaction", date), Twist.HALF_CENTS);
    }

    private void paymentsComeLate(LocalDate date) {
        Slot payments = new Slot("domestic-payment", date);
        script.withhold(payments);
        awaitAlert("06:00", Alert.Kind.LATE, payments);
        script.drop(at(date, "06:47"), payments, Twist.NONE);
        awaitAlert("06:47", Alert.Kind.RECOVERED, payments);
    }

    private void aJobIsPaused(LocalDate date) {
        script.add(
                at(date, "00:05"),
                stage -> stage.operator("the warehouse team is changing its table")
                        .pause("card-spend"));
        script.add(
                at(date, "04:20"),
                stage -> stage.operator("the table is changed").resume("card-spend"));
    }

    private void aRejectionIsMended(LocalDate date) {
        Slot transactions = new Slot("deposit-transaction", date);
        script.twist(transactions, Twist.HALF_CENTS);
        script.drop(at(date, "04:38"), transactions, Twist.NONE);
        awaitAlert("04:38", Alert.Kind.RECOVERED, transactions);
    }

    private void aNewCodeAppears(LocalDate date) {
        script.twist(new Slot("complaint", date), Twist.NEW_CODE);
    }

    private void aDateIsSkipped(LocalDate date) {
        Slot withdrawals = new Slot("atm-withdrawal", date);
        script.withhold(withdrawals);
        awaitAlert("06:00", Alert.Kind.LATE, withdrawals);
        script.add(
                at(date, "07:25"),
                stage -> stage.operator("the ATM switch was down; its rows come with the next date")
                        .skip(withdrawals.feed(), date));
        script.twist(new Slot(withdrawals.feed(), date.plusDays(1)), Twist.MORE_ROWS);
    }

    private void theLedgerIsCorrected(LocalDate date) {
        script.drop(at(date, "05:05"), new Slot("general-ledger", date), Twist.MORE_ROWS);
        script.add(
                at(date, "05:20"),
                stage -> stage.operator("treasury asked for fresh figures").rerun("liquidity-report", date, date));
    }

    private void tonightSoFar() {
        script.twist(tonight("loan"), Twist.HALF_CENTS);
        script.withhold(tonight("fx-rate"));
        awaitAlert("02:00", Alert.Kind.LATE, tonight("fx-rate"));
        script.withholdControl(tonight("card-account"));
        script.add(at(tonight, "02:36"), stage -> stage.fetch(tonight("card-transaction"), "RISK"));
        script.add(at(tonight, "02:41"), stage -> stage.tryMisspelt(tonight("fx-rate")));
        script.drop(at(tonight, "02:44"), tonight("customer"), Twist.MORE_ROWS);
        script.withhold(tonight("cheque-image"));
        script.drop(opening, tonight("cheque-image"), Twist.HUGE);
        script.add(opening, Stage::awaitDelivery);
    }

    /** The held correction is left to the visitor. */
    private void theRestOfTonight() {
        Instant at = opening;
        for (Run.Export export : Run.PAYMENTS.exports()) {
            Slot slot = tonight(export.feed());
            script.withhold(slot);
            at = at.plus(BETWEEN_LAST_FILES);
            script.drop(at, slot, Twist.NONE);
        }
        script.add(opening.plus(Duration.ofMinutes(10)), stage -> stage.sendControl(tonight("card-account")));
        script.drop(opening.plus(Duration.ofMinutes(16)), tonight("fx-rate"), Twist.NONE);
        script.drop(opening.plus(Duration.ofMinutes(25)), tonight("loan"), Twist.NONE);
    }

    /** The gateway looks at the time about once a second, and a clock that jumped on would rob it of the chance. */
    private void awaitAlert(String time, Alert.Kind kind, Slot slot) {
        script.add(at(slot.date(), time), stage -> stage.awaitAlert(kind, slot));
    }

    private Slot tonight(String feed) {
        return new Slot(feed, tonight);
    }

    private Instant at(LocalDate date, String time) {
        return script.night(date, LocalTime.parse(time));
    }
}
