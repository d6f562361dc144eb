package io.batchgate.gateway.ports.extract;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import io.batchgate.gateway.config.ExtractSettings;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.intake.Intake;
import io.batchgate.gateway.intake.RefusedException;
import io.batchgate.gateway.intake.Sender;
import io.batchgate.gateway.intake.UploadHandle;
import io.batchgate.gateway.intake.WriteMode;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.jobs.JobSteps;
import io.batchgate.gateway.pipeline.loading.Warehouses;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.store.Store;
import io.batchgate.loader.spi.QuerySink;
import io.batchgate.loader.spi.Selection;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.write.RecordWriter;
import io.batchgate.validator.write.UnwritableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes a feed's file from its database, and drops it for each target as its source would. */
public record Extractor(
        Supplier<Settings> settings, Ledger ledger, Store store, Intake intake, Warehouses warehouses, Clock clock)
        implements JobSteps.Extraction {

    /** Asks for an extract, inside a transaction. From then on the receipts speak of it. */
    public static void request(LedgerTransaction tx, Feed feed, LocalDate date) {
        tx.jobRuns().add(feed.id(), date, "");
        tx.jobRuns().wake(feed.id());
        announce(tx, feed, date, Message.of("ports.extracting"), false);
    }

    /**
     * Asks for the extracts whose time has come. A missed increment is made up for. A missed full file is not, since the
     * table no longer shows that date.
     */
    public void requestDue() {
        for (Feed feed : settings.get().feeds().all()) {
            ExtractSettings extract = feed.extract();
            if (extract == null || extract.at() == null) {
                continue;
            }
            LocalDate lastDay = extract.at().lastPassed(clock.instant(), clock.getZone());
            LocalDate due = feed.schedule().before(lastDay.plusDays(1));
            if (ledger.read(tx -> tx.jobRuns().latest(feed.id(), due)).isEmpty()) {
                ledger.change(tx -> {
                    LocalDate date = tx.jobRuns()
                            .newestDate(feed.id())
                            .filter(newest -> extract.sinceColumn() != null && newest.isBefore(due))
                            .map(feed.schedule()::after)
                            .orElse(due);
                    for (; !date.isAfter(due); date = feed.schedule().after(date)) {
                        if (!tx.overrides().isSkipped(Subject.of(feed.key()), date)) {
                            request(tx, feed, date);
                        }
                    }
                });
            }
        }
    }

    @Override
    public Outcome extract(String id, LocalDate date) throws IOException {
        Feed feed = settings.get().feeds().byId(id).orElseThrow();
        store.requireSpace();
        Path file = Files.createTempFile(store.scratch(), "extract", null);
        try {
            write(feed, date, file);
            for (String target : feed.names().targets()) {
                drop(file, feed.expectedPath(date, target));
            }
            return Outcome.done(null);
        } catch (WarehouseException e) {
            return failed(feed, date, Outcome.of(e));
        } catch (UnwritableException | RefusedException e) {
            return failed(feed, date, Outcome.of(Step.State.FAILED, Message.from(e)));
        } catch (IOException e) {
            return failed(feed, date, Outcome.of(e));
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private void write(Feed feed, LocalDate date, Path file) throws WarehouseException, IOException {
        ExtractSettings extract = requireNonNull(feed.extract());
        try (RecordWriter records =
                new RecordWriter(requireNonNull(feed.definition().layout()), date, Files.newOutputStream(file))) {
            Selection selection = new Selection(
                    extract.table(),
                    extract.query(),
                    records.columns().stream().map(Column::name).toList(),
                    extract.sinceColumn(),
                    feed.schedule().before(date).plusDays(1),
                    date);
            warehouses.named(extract.database()).queries().extract(selection, new QuerySink() {
                @Override
                public void columns(List<String> names) {}

                @Override
                public void row(List<@Nullable Object> values) throws IOException {
                    records.write(values);
                }
            });
        }
    }

    private void drop(Path file, FilePath path) throws IOException {
        UploadHandle handle =
                intake.open(Sender.onBehalfOf(path.folder().source()), path.toString(), WriteMode.REPLACE);
        try (HashingInputStream content = new HashingInputStream(Hashing.sha256(), Files.newInputStream(file))) {
            handle.append(content);
            handle.vouch(content.hash().toString());
            handle.finish();
        } finally {
            handle.abort();
        }
    }

    private Outcome failed(Feed feed, LocalDate date, Outcome outcome) {
        boolean failed = outcome.state() == Step.State.FAILED;
        Message notice = Message.of(failed ? "ports.extract-failed" : "ports.extract-retried", outcome.message());
        ledger.change(tx -> announce(tx, feed, date, notice, failed));
        return outcome;
    }

    private static void announce(LedgerTransaction tx, Feed feed, LocalDate date, Message message, boolean failed) {
        for (String target : feed.names().targets()) {
            tx.lifecycle().setNotice(tx.files().track(feed.expectedPath(date, target), feed.id()), message, failed);
        }
    }
}
