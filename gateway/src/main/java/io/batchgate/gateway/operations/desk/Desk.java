package io.batchgate.gateway.operations.desk;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.operations.Actor;
import io.batchgate.gateway.operations.Catalog;
import io.batchgate.gateway.operations.Interventions;
import io.batchgate.gateway.operations.Plant;
import io.batchgate.gateway.operations.Reload;
import io.batchgate.gateway.operations.SignIn;
import io.batchgate.gateway.operations.Users;
import io.batchgate.gateway.receipts.Receipt;
import io.batchgate.gateway.receipts.Receipts;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.terms.Alert;
import io.batchgate.gateway.terms.AuditEntry;
import io.batchgate.gateway.terms.Role;
import io.batchgate.gateway.terms.Transfer;
import io.batchgate.naming.FilePath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that the console sees of a running gateway. It answers from the ledger and the settings in force, and is safe for
 * several threads. Where a method takes a role, it leaves out what that role may not see.
 */
public final class Desk {
    private final Plant plant;
    private final Users users;

    public Desk(Plant plant) {
        this.plant = plant;
        this.users = new Users(plant.ledger());
    }

    public Settings settings() {
        return plant.settings().get();
    }

    /** Has the gateway's time zone. */
    public Clock clock() {
        return plant.clock();
    }

    /** Takes null for each feed's and job's date with the nearest deadline. */
    public Tonight tonight(@Nullable LocalDate date) {
        return survey(survey -> new NightReader(survey).read(date));
    }

    public Board board(Board.Query query) {
        return survey(survey -> new BoardReader(survey).read(query));
    }

    /** A business date's receipts, expected files included. */
    public List<Receipt> receipts(LocalDate date, Role role) {
        return survey(survey -> new FileReader(survey, plant.store(), role).receipts(date));
    }

    /** Empty if nothing has come under this path, and no feed would take it. */
    public Optional<FileSheet> file(FilePath path, Role role) {
        return survey(survey -> new FileReader(survey, plant.store(), role).read(path));
    }

    /** The file's rejects as JSON lines, for an operator. The download goes into the audit trail. */
    public Optional<InputStream> rejects(FilePath path, Actor actor) throws IOException {
        Optional<Blob> rejects = plant.ledger()
                .read(books -> books.files().find(path).flatMap(new Receipts(books, clock().getZone())::rejects));
        if (rejects.isEmpty()) {
            return Optional.empty();
        }
        plant.ledger()
                .change(books -> books.audit()
                        .add(AuditEntry.Kind.DOWNLOAD, actor.name(), actor.address(), path.toString(), "the rejects"));
        return Optional.of(Files.newInputStream(plant.store().path(rejects.get())));
    }

    public List<FeedSheet.Summary> feeds() {
        return survey(survey -> new FeedReader(survey).all());
    }

    public Optional<FeedSheet> feed(String id) {
        return survey(survey -> survey.feeds().byId(id).map(new FeedReader(survey)::read));
    }

    public List<JobSheet.Summary> jobs() {
        return survey(survey -> new JobReader(survey).all());
    }

    /** Takes null for the job's latest business date up to tonight's. */
    public Optional<JobSheet> job(String id, @Nullable LocalDate date, Role role) {
        return survey(survey -> survey.jobs().byId(id).map(job -> new JobReader(survey).read(job, date, role)));
    }

    /** Those of all gateways on this ledger, as of a second ago, oldest first. */
    public List<Transfer> transfers() {
        return plant.ledger().read(books -> books.nodes().transfers());
    }

    public Parties parties() {
        return new PartyReader(
                        settings(),
                        plant.ledger().read(books -> books.contacts().all()),
                        clock())
                .read();
    }

    /** The newest alerts, newest first. */
    public List<Alert> alerts(int limit) {
        return plant.ledger().read(books -> books.alerts().newest(limit));
    }

    /** One page of the audit trail. The time that it takes grows with the span that is searched. */
    public List<AuditEntry> audit(AuditEntry.Search search, int limit) {
        return plant.ledger().read(books -> books.audit().find(search, limit));
    }

    /** Puts into the audit trail what the console alone knows of, such as a request that a role may not make. */
    public void record(AuditEntry.Kind kind, Actor actor, String message) {
        plant.traffic().journal().note(kind, actor.name(), actor.address(), null, message);
    }

    /** Throws if the ledger or the data folder cannot be reached. */
    public Vitals vitals() throws IOException {
        long free = plant.store().freeSpace();
        return plant.ledger()
                .read(books -> new Vitals(
                        free,
                        settings().limits().minFreeSpace(),
                        books.nodes().alive(),
                        books.routes().failing().stream()
                                .map(route -> new Vitals.Route(route.name(), requireNonNull(route.fault())))
                                .toList()));
    }

    /** Each one goes into the audit trail. */
    public Interventions interventions(Actor actor) {
        return new Interventions(plant.ledger(), Catalog.of(settings()), actor);
    }

    /**
     * Has every gateway read its settings again, and returns once they are in force. Throws {@link SettingsException}
     * if they are wrong, and the old ones stay.
     */
    public String reload(Actor actor) throws IOException, InterruptedException {
        return Reload.ask(plant.ledger(), actor);
    }

    public Users users() {
        return users;
    }

    /** Checks passwords and tokens, backs off after failures, and writes both to the audit trail. */
    public SignIn signIn() {
        return new SignIn(
                plant.ledger(), plant.traffic().guard(), plant.traffic().journal());
    }

    private <T> T survey(Function<Survey, T> work) {
        return plant.ledger().read(books -> work.apply(new Survey(books, settings(), clock())));
    }
}
