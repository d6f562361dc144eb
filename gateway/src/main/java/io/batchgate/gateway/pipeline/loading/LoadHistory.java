package io.batchgate.gateway.pipeline.loading;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TableLoads;
import io.batchgate.gateway.ledger.TableWriters;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the ledger says has gone into a table: which version of each path, under which rules, and with what effect. */
final class LoadHistory {
    private final Destination destination;
    private final Supplier<List<TableWriters.Writer>> amendingWriters;

    LoadHistory(Destination destination) {
        this.destination = destination;
        this.amendingWriters = Suppliers.memoize(
                () -> destination.ledger().read(tx -> tx.tableWriters().amending(destination.table())));
    }

    /** What the ledger says that a path has last put into its table, other than by this step. */
    Optional<TimelineFile> lastApplied(FilePath path, long exceptStep) {
        Optional<TimelineFile> last = Optional.empty();
        for (LoadStep step : destination.records().steps(path)) {
            if (step.kind() == Step.Kind.UNLOAD && step.state() == Step.State.DONE) {
                last = Optional.empty();
            } else if (step.kind() == Step.Kind.LOAD && step.id() != exceptStep) {
                Optional<TimelineFile> earlier = last;
                last = applied(step).or(() -> earlier);
            }
        }
        return last;
    }

    /** The ledger's record of the load by which a file is in the table, or else of its version's last load. */
    Optional<TableLoads.Entry> recordOf(TimelineFile file) {
        LoadStep step = file.step();
        return step == null
                ? Optional.empty()
                : destination.records().loads(step).stream()
                        .filter(load -> file.loadId() == 0
                                ? load.versionId() == step.versionId()
                                : load.loadId() == file.loadId())
                        .reduce((older, newer) -> newer);
    }

    /** How many rows of each load an update or delete has changed, if the ledger knows. */
    Optional<Map<Long, Long>> touchedBy(TimelineFile amendment) {
        return recordOf(amendment).flatMap(load -> read(tx -> tx.tableLoads().touchedSince(load)));
    }

    boolean isAmendment(FilePath path) {
        return presumedRules(path).mode().amends();
    }

    /** Those of the feeds that the settings give this table, and of any that they no longer have. */
    List<LoadStep> amendingSteps(LocalDate first) {
        List<FeedLoad> loads = destination.sharingTable();
        SetMultimap<Subject, String> configured = HashMultimap.create();
        loads.forEach(load -> configured.put(Subject.of(load.feed().key()), load.target()));
        Stream<LoadStep> present = loads.stream()
                .filter(load -> load.rules().mode().amends())
                .flatMap(load -> destination.records().steps(load.key(), first).stream());
        Stream<LoadStep> former = amendingWriters.get().stream()
                .filter(writer -> writer.amends()
                        && destination.tableId().equals(writer.tableId())
                        && !destination.unrelated().contains(writer.subject().source())
                        && !configured.containsEntry(
                                writer.subject(), writer.key().target()))
                .flatMap(writer -> read(tx -> tx.loadSteps().of(writer.key(), first)).stream());
        return Stream.concat(present, former).toList();
    }

    /** A step that found no rows to work on has had its turn as soon as it says so, even if it has not ended. */
    Optional<TimelineFile> applied(LoadStep step) {
        Optional<TableLoads.Entry> last = destination.records().loads(step).stream()
                .filter(load -> load.versionId() == step.versionId())
                .reduce((older, newer) -> newer);
        boolean hadTurn =
                step.wasDone() || last.filter(load -> load.loadId() == 0).isPresent();
        return hadTurn && step.sha256() != null
                ? Optional.of(TimelineFile.of(
                        step,
                        feedOf(step.path()),
                        last.map(TableLoads.Entry::rules).orElseGet(() -> presumedRules(step.path()))))
                : Optional.empty();
    }

    /** What the ledger knows of a load that the warehouse has. */
    TimelineFile describe(
            FilePath path,
            long loadId,
            String sha256,
            String attemptId,
            List<LoadStep> steps,
            List<TableLoads.Entry> loads) {
        LoadStep step = steps.stream()
                .filter(each -> each.kind() == Step.Kind.LOAD && sha256.equals(each.sha256()))
                .max(Comparator.comparing((LoadStep each) -> each.attemptId().equals(attemptId))
                        .thenComparing(LoadStep::id))
                .orElse(null);
        Optional<LoadRules> rules = loads.stream()
                .filter(load -> load.loadId() == loadId)
                .map(TableLoads.Entry::rules)
                .reduce((older, newer) -> newer);
        // With no rules, nobody can say what applying it again would do.
        boolean known = rules.isPresent() || destination.records().loadOf(path).isPresent();
        return new TimelineFile(
                path,
                feedOf(path),
                rules.orElseGet(() -> presumedRules(path)),
                sha256,
                attemptId,
                loadId,
                known ? step : null);
    }

    /** For a load that the ledger has no record of. A feed that is gone may have changed any row. */
    private LoadRules presumedRules(FilePath path) {
        LoadRules present = destination
                .records()
                .loadOf(path)
                .map(FeedLoad::rules)
                .orElse(new LoadRules(LoadMode.UPDATE, Map.of(), null));
        return destination
                .records()
                .writer(FeedTarget.of(path))
                .map(writer -> new LoadRules(
                        Objects.requireNonNullElse(writer.mode(), present.mode()),
                        Objects.requireNonNullElse(writer.constants(), present.constants()),
                        writer.deleteWhen(),
                        writer.columns()))
                .orElse(present);
    }

    private String feedOf(FilePath path) {
        return destination.feeds().of(path).map(Feed::id).orElse(path.description());
    }

    private <T> T read(Function<LedgerTransaction, T> query) {
        return destination.ledger().read(query);
    }
}
