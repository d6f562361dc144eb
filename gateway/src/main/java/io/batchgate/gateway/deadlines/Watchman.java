package io.batchgate.gateway.deadlines;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.batchgate.gateway.jobs.Inputs;
import io.batchgate.gateway.jobs.JobWorkers;
import io.batchgate.gateway.ledger.Alerts;
import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Glance;
import io.batchgate.gateway.ledger.Glances;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.settings.Care;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.steps.Plans;
import io.batchgate.gateway.terms.Alert;
import io.batchgate.gateway.terms.Status;
import io.batchgate.naming.FilePath;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sums up the files that have changed, and raises what no change does: {@code late} and {@code stuck}. */
public final class Watchman implements Runnable {
    /** A deadline that passed longer ago raises no alert, so that an early {@code since} sets off no flood. */
    public static final Duration LOOK_BACK = Duration.ofDays(35);

    /** How much one transaction takes on, so that no upload waits long behind it. */
    private static final int LOT = 100;

    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final Clock clock;

    public Watchman(Supplier<Settings> settings, Ledger ledger, Clock clock) {
        this.settings = settings;
        this.ledger = ledger;
        this.clock = clock;
    }

    /** Notes the day on which each feed and job is first seen. */
    public void register(Books books) {
        Set<Subject> known = books.watches().all().keySet();
        watched(settings.get())
                .filter(each -> !known.contains(each.subject()))
                .forEach(each -> books.watches().add(each.subject(), LocalDate.now(clock)));
    }

    @Override
    public void run() {
        Settings now = settings.get();
        // A busy gateway always has more, and the deadlines must get their turn.
        int rounds = 0;
        while (rounds++ < LOT
                && !ledger.read(books -> books.glances().stale(1)).isEmpty()
                && ledger.write(this::sumUp)) {}
        List<Watched> passed = ledger.read(books -> {
            Deadlines deadlines = new Deadlines(books, clock);
            return watched(now)
                    .filter(each -> !deadlines
                            .unchecked(each.subject(), each.care(), LOOK_BACK)
                            .isEmpty())
                    .toList();
        });
        for (List<Watched> lot : Lists.partition(passed, LOT)) {
            ledger.change(books -> {
                Lateness lateness = new Lateness(books, now, clock);
                lot.forEach(each -> lateness.check(each.id(), each.subject(), each.care()));
            });
        }
        if (ledger.read(books -> !books.glances().stuckBy(clock.instant()).isEmpty()
                || !books.jobRuns().stuckBy(clock.instant()).isEmpty())) {
            ledger.change(books -> raiseStuck(books, now));
        }
    }

    private record Watched(String id, Subject subject, Care care) {}

    private static Stream<Watched> watched(Settings settings) {
        return Stream.concat(
                settings.feeds().all().stream()
                        .map(feed -> new Watched(feed.id(), Subject.of(feed.key()), feed.care())),
                settings.jobs().all().stream().map(job -> new Watched(job.id(), Subject.ofJob(job.id()), job.care())));
    }

    /** Returns whether more may be left. */
    private boolean sumUp(Books books) {
        List<Glance> stale = books.glances().stale(LOT);
        for (Glance glance : stale) {
            Glance fresh = new Standing(books, clock.getZone()).refresh(glance);
            books.glances().renew(glance, fresh);
            books.alerts().recover(fresh.subject(), fresh.date(), alert -> isOver(books, alert, fresh), "it is done");
        }
        return stale.size() == LOT;
    }

    /** A late alert names the expected path, and is over once the date is whole, under whichever extent or batches. */
    private static boolean isOver(Books books, Alert alert, Glance file) {
        if (alert.kind() != Alert.Kind.LATE) {
            return file.status() == Status.DONE && file.path().equals(alert.path());
        }
        FilePath path = books.files().get(file.fileId()).path();
        return requireNonNull(alert.path()).startsWith(path.folder() + "/")
                && Inputs.areDone(
                        books, file.subject(), file.date(), books.files().of(path.feed(), file.target(), file.date()));
    }

    private void raiseStuck(Books books, Settings now) {
        String lasted = "for " + Glances.PATIENCE.toMinutes() + " minutes, ";
        for (Glance file : books.glances().stuckBy(clock.instant())) {
            books.glances().stuckWasTold(file.fileId());
            if (file.status() != Status.WAITING || !books.marks().isSkipped(file.subject(), file.date())) {
                String outage = books.steps().of(file.fileId()).stream()
                        .filter(step -> file.status() == Status.RETRYING
                                && step.failures() > 0
                                && !step.state().isOver())
                        .map(Step::lane)
                        .filter(Plans::leadsToOnePlace)
                        .findFirst()
                        .orElse(null);
                books.alerts()
                        .raise(
                                Alert.Kind.STUCK,
                                Alerts.About.of(books.files().get(file.fileId())),
                                lasted + new Standing(books, clock.getZone()).obstacle(file.fileId()),
                                outage);
            }
        }
        for (JobRun run : books.jobRuns().stuckBy(clock.instant())) {
            books.jobRuns().stuckWasTold(run.id());
            books.alerts()
                    .raise(
                            Alert.Kind.STUCK,
                            JobWorkers.about(now.feeds(), run),
                            lasted + run.state() + ": " + run.message());
        }
    }
}
