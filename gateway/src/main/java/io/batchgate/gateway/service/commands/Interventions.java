package io.batchgate.gateway.service.commands;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Parts;
import java.time.Clock;
import java.time.LocalDate;
import java.util.function.Function;

/**
 * What operators do to a home. It acts through the ledger, and a gateway takes it from there, now or when it next
 * starts. Each method returns a line that says what follows, or throws {@link NothingToDoException}.
 */
public final class Interventions {
    private final Ledger ledger;
    private final Catalog catalog;
    private final Actor actor;

    private static final int MOST_YEARS = 10;

    /** For a command. */
    public Interventions(SettingsReader settings, Actor actor, Clock clock) {
        this(Catalog.read(settings), settings, actor, clock);
    }

    public Interventions(Ledger ledger, Catalog catalog, Actor actor) {
        this.ledger = ledger;
        this.catalog = catalog;
        this.actor = actor;
    }

    private Interventions(Catalog catalog, SettingsReader settings, Actor actor, Clock clock) {
        this(
                Ledger.attach(settings.ledger(), clock)
                        .orElseThrow(() ->
                                new NothingToDoException("this home has no ledger yet; start 'batchgate serve' once")),
                catalog,
                actor);
    }

    /** Says by an IllegalArgumentException that the range is wrong. */
    public String rerun(String id, LocalDate first, LocalDate last) {
        if (last.isBefore(first) || last.isAfter(first.plusYears(MOST_YEARS))) {
            throw new IllegalArgumentException(
                    "a range ends after it begins, and at most " + MOST_YEARS + " years later");
        }
        String range = Parts.format(first) + (first.equals(last) ? "" : " to " + Parts.format(last));
        return onDates(id, "rerun " + range, dates -> dates.rerun(id, first, last));
    }

    public String skip(String id, LocalDate date) {
        return onDates(id, "skip " + Parts.format(date), dates -> dates.skip(id, date));
    }

    public String release(String job, LocalDate date) {
        return onDates(job, "release " + Parts.format(date), dates -> dates.release(job, date));
    }

    public String pause(String id) {
        return onDates(id, "pause", dates -> dates.pause(id));
    }

    public String resume(String id) {
        return onDates(id, "resume", dates -> dates.resume(id));
    }

    public String recheck(FilePath path) {
        return onFiles(path, "recheck", files -> files.recheck(path));
    }

    public String release(FilePath path) {
        return onFiles(path, "release", files -> files.release(path));
    }

    public String withdraw(FilePath path) {
        return onFiles(path, "withdraw", files -> files.withdraw(path));
    }

    private String onDates(String id, String what, Function<DateInterventions, String> action) {
        return audited(id, what, tx -> action.apply(new DateInterventions(tx, catalog, actor)));
    }

    private String onFiles(FilePath path, String what, Function<FileInterventions, String> action) {
        return audited(path.toString(), what, tx -> action.apply(new FileInterventions(tx, catalog, actor)));
    }

    private String audited(String about, String what, Function<LedgerTransaction, String> action) {
        return ledger.write(tx -> {
            actor.audit(tx, about, what);
            return action.apply(tx);
        });
    }
}
