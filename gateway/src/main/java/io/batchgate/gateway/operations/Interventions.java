package io.batchgate.gateway.operations;

import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.settings.SettingsReader;
import io.batchgate.naming.FilePath;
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

    public Interventions(SettingsReader settings, Actor actor, Clock clock) {
        this.catalog = Catalog.read(settings);
        this.ledger = Ledger.attach(settings.home().ledgerFile(), clock)
                .orElseThrow(
                        () -> new NothingToDoException("this home has no ledger yet; start 'batchgate serve' once"));
        this.actor = actor;
    }

    public String rerun(String id, LocalDate first, LocalDate last) {
        return onDates(dates -> dates.rerun(id, first, last));
    }

    public String skip(String id, LocalDate date) {
        return onDates(dates -> dates.skip(id, date));
    }

    public String release(String job, LocalDate date) {
        return onDates(dates -> dates.release(job, date));
    }

    public String pause(String id) {
        return onDates(dates -> dates.pause(id));
    }

    public String resume(String id) {
        return onDates(dates -> dates.resume(id));
    }

    public String recheck(FilePath path) {
        return onFiles(files -> files.recheck(path));
    }

    public String release(FilePath path) {
        return onFiles(files -> files.release(path));
    }

    public String withdraw(FilePath path) {
        return onFiles(files -> files.withdraw(path));
    }

    private String onDates(Function<DateInterventions, String> action) {
        return ledger.write(books -> action.apply(new DateInterventions(books, catalog, actor)));
    }

    private String onFiles(Function<FileInterventions, String> action) {
        return ledger.write(books -> action.apply(new FileInterventions(books, catalog, actor)));
    }
}
