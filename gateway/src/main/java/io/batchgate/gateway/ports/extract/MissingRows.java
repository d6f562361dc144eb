package io.batchgate.gateway.ports.extract;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.ExtractSettings;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.Alerts;
import io.batchgate.gateway.ledger.ExtractedFile;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.loader.spi.QueryRunner;
import io.batchgate.loader.spi.Selection;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.io.IOException;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;

/**
 * The search, after a run of an extract with a {@code since-column}, for rows that no file has and no later query will see.
 * It has their date written again, or raises an alert where that could take rows from a target.
 */
record MissingRows(Ledger ledger, Catalog catalog, Feed feed, QueryRunner database, Clock clock) {
    void check(LocalDate date) throws WarehouseException, IOException {
        long withoutTime = database.countWithoutTime(selection(date, Increment.micros(date.atStartOfDay())));
        ledger.change(tx -> reportWithoutTime(tx, date, withoutTime));

        // Counting a week's rows is too much for each batch, and for each date of a long rerun.
        boolean countsAll = (settings().every() == null
                        || !clock.instant()
                                .isBefore(requireNonNull(settings().at()).of(date, clock.getZone())))
                && ledger.read(tx -> tx.extracted().firstAfter(subject(), date).isEmpty());
        for (LocalDate each : ledger.read(tx -> increments(tx).recentDates(date))) {
            List<ExtractedFile> files =
                    ledger.read(tx -> countsAll || increments(tx).lacksSkippedRows(each)
                            ? settledFiles(tx, each)
                            : List.<ExtractedFile>of());
            if (!files.isEmpty()) {
                MinuteCounts now = MinuteCounts.empty(settings());
                long start =
                        files.stream().mapToLong(ExtractedFile::start).min().orElseThrow();
                database.countByTime(selection(each, start), (time, rows) -> now.add(Increment.micros(time), rows));
                ledger.change(tx -> {
                    if (settledFiles(tx, each).equals(files)) {
                        compare(tx, each, files, now);
                    }
                });
            }
        }
    }

    /** Ends the alerts that asked for a date to be written again. */
    static void recover(LedgerTransaction tx, Subject subject, LocalDate date) {
        tx.alerts()
                .recover(
                        subject,
                        date,
                        alert -> alert.kind() == Alert.Kind.INCOMPLETE && !isAboutNulls(alert),
                        Message.of("ports.extract-written-again"));
    }

    private void compare(LedgerTransaction tx, LocalDate date, List<ExtractedFile> files, MinuteCounts now) {
        Increments increments = increments(tx);
        long added = 0;
        boolean lostRows = false;
        for (ExtractedFile file : files) {
            MinuteCounts then = MinuteCounts.read(tx.extracted().counts(subject(), file));
            added += then.addedIn(
                    now, file.start(), increments.closedUntil(file, file.equals(Iterables.getLast(files))));
            MinuteCounts lowered = then.loweredTo(now);
            if (!lowered.equals(then)) {
                tx.extracted().setCounts(subject(), file, lowered.toBytes());
            }
            lostRows |= lowered.lostRows();
        }
        if (added == 0 && !increments.lacksSkippedRows(date)) {
            return;
        }
        Message cause = added > 0
                ? Message.of("ports.extract-rows-dated-back", added)
                : Message.of("ports.extract-rows-of-skipped-date");
        if (lostRows || !files.stream().allMatch(increments::canRepeat)) {
            alert(tx, date, Message.of("ports.extract-needs-rerun", cause, feed.id(), Parts.format(date)));
        } else {
            new ExtractPaths(tx, feed)
                    .files(date)
                    .forEach(file -> tx.history().add(file, Message.of("ports.extract-renewed", cause)));
            new ExtractRequests(tx, catalog, feed, clock).rerun(date, date);
        }
    }

    /** One alert for each date, however many batches it has. */
    private void reportWithoutTime(LedgerTransaction tx, LocalDate date, long rows) {
        List<LocalDate> reported = tx.alerts().open(subject(), Alert.Kind.INCOMPLETE).stream()
                .filter(MissingRows::isAboutNulls)
                .map(Alert::date)
                .toList();
        if (rows == 0) {
            reported.forEach(each -> tx.alerts()
                    .recover(subject(), each, MissingRows::isAboutNulls, Message.of("ports.extract-no-nulls")));
        } else if (reported.stream().allMatch(date::isAfter)) {
            alert(
                    tx,
                    date,
                    Message.of(
                            "ports.extract-nulls",
                            rows,
                            requireNonNull(settings().sinceColumn())));
        }
    }

    private static boolean isAboutNulls(Alert alert) {
        return alert.message() instanceof Message.Coded coded && coded.code().equals("ports.extract-nulls");
    }

    private void alert(LedgerTransaction tx, LocalDate date, Message message) {
        int batch = tx.extracted().on(subject(), date).stream()
                .map(ExtractedFile::batch)
                .findFirst()
                .orElse(0);
        tx.alerts()
                .raise(
                        Alert.Kind.INCOMPLETE,
                        Alerts.About.of(ExtractPaths.of(feed, date, batch).get(0), feed.id()),
                        message);
    }

    /** None if the date is to be written again anyway, or has a file that a rerun would bring back against someone's will. */
    private List<ExtractedFile> settledFiles(LedgerTransaction tx, LocalDate date) {
        List<ExtractedFile> files = tx.extracted().on(subject(), date);
        ExtractPaths paths = new ExtractPaths(tx, feed);
        return files.stream()
                        .allMatch(file -> !file.unfinished()
                                && paths.areAllAccepted(date, file.batch())
                                && !paths.isUndecided(date, file.batch()))
                ? files
                : List.of();
    }

    private Selection selection(LocalDate date, long from) {
        Selection.Period period = new Selection.Period(
                requireNonNull(settings().sinceColumn()),
                Increment.time(from),
                date.plusDays(1).atStartOfDay(),
                ledger.read(tx -> increments(tx).zone()));
        return new Selection(settings().table(), settings().query(), List.of(), period, date);
    }

    private Increments increments(LedgerTransaction tx) {
        return new Increments(tx, feed, clock);
    }

    private Subject subject() {
        return Subject.of(feed.key());
    }

    private ExtractSettings settings() {
        return requireNonNull(feed.extract());
    }
}
