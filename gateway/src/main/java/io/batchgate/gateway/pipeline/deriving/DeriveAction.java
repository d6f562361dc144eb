package io.batchgate.gateway.pipeline.deriving;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Derivation;
import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.SettingsException;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Derivations;
import io.batchgate.gateway.ledger.Derivations.Hold;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.DataFiles;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.Store;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Parts;
import io.batchgate.validator.compare.Difference;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.LayoutException;
import io.batchgate.validator.rows.RowSource;
import io.batchgate.validator.write.UnwritableException;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes a derived file. Its path gets a version only once that content is in the store, so it never has the original's. */
public record DeriveAction(Supplier<Settings> settings, Ledger ledger, Store store) implements StepAction {
    private record Original(FilePath path, Version version, FeedDefinition definition) {}

    /**
     * The previous date.
     *
     * @param recipe null for a plain copy, and for a file that is still to be made
     * @param wasWhole whether the target got it as a whole file
     * @param isHidden whether the target may no longer get that file
     */
    private record Base(Original original, @Nullable String recipe, boolean wasWhole, boolean isHidden) {}

    private record Result(
            DerivedContent content, Recipe recipe, @Nullable Recipe baseRecipe) {}

    @Override
    public Outcome perform(Work work) throws IOException {
        Settings now = settings.get();
        Derivations.Entry entry = ledger.read(
                        tx -> tx.derivations().of(work.file().id()).filter(any -> isCurrent(tx, work)))
                .orElse(null);
        if (entry == null) {
            return Outcome.of(Step.State.SKIPPED, Message.of("pipeline.step-replaced"));
        }
        Original original = ledger.read(tx -> original(tx, entry.inputs().originId()));
        Derivation derivation = derivationOf(now, work.file(), original);
        if (derivation == null) {
            return Outcome.of(Step.State.SKIPPED, Message.of("pipeline.derivation-changed"))
                    .then(tx -> startAnew(tx, work, original));
        }
        try {
            Result result = derive(work, now, derivation, entry.inputs(), original);
            return Outcome.done(result.content().rows()).then(tx -> {
                settle(tx, work, derivation, original, result);
                Blob blob = result.content().stored().blob();
                if (!tx.removals().isInUse(blob)) {
                    LedgerTransaction.afterCommit(() -> store.discard(blob));
                }
            });
        } catch (UnderivableException e) {
            return stop(work, e);
        } catch (UnwritableException | LayoutException | SettingsException e) {
            return stop(work, UnderivableException.failed(Message.of("pipeline.derive-unwritable", e)));
        }
    }

    private Outcome stop(Work work, UnderivableException cause) {
        return cause.outcome().then(tx -> {
            if (isCurrent(tx, work)) {
                tx.derivations().setHold(work.file().id(), cause.hold());
                tx.steps().setApproval(work.step().id(), Step.Approval.NONE);
                if (work.target().getsChanges() && cause.hold() != Hold.GAP) {
                    new DeriveRequests(tx, Catalog.of(settings.get()))
                            .withdrawIfOutdated(tx.files().get(work.file().id()));
                }
            }
        });
    }

    /** Nobody sees what an interrupted try has written. */
    @Override
    public boolean isRepeatable(Step step, Target target) {
        return true;
    }

    private Result derive(Work work, Settings now, Derivation derivation, Derivations.Inputs inputs, Original original)
            throws IOException, UnderivableException {
        FilePath path = work.file().path();
        if (inputs.awaitedDate() != null && !isReleased(work, Hold.GAP)) {
            throw UnderivableException.held(
                    Hold.GAP, Message.of("pipeline.changes-await-date", Parts.format(inputs.awaitedDate())));
        }
        RowSource sent = rowsOf(original, now);
        DerivedRows.requireNamedColumns(derivation, sent, path.folder().date());
        DerivedRows rows = new DerivedRows(derivation, now.maskKey(), original.definition(), sent);
        if (derivation.changesOnly() == null) {
            Optional<String> newest = ledger.read(tx -> tx.derivations().newestRecipe(path));
            if (newest.isPresent() && !isReleased(work, Hold.NEW_COLUMN)) {
                rows.requireNoNewColumn(Recipe.parse(newest.get()));
            }
            return new Result(DerivedContent.write(rows.definition(), rows.all(), path, store), rows.recipe(), null);
        }
        if (!derivation.keepsKey(requireNonNull(original.definition().layout()))) {
            throw UnderivableException.failed(Message.of("pipeline.changes-without-key", original.path()));
        }
        Long baseId = inputs.baseId();
        return baseId == null
                ? inserts(rows, path, null)
                : changes(work, now, derivation, rows, ledger.read(tx -> base(tx, now, path, baseId)));
    }

    private Result changes(Work work, Settings now, Derivation derivation, DerivedRows rows, Base base)
            throws IOException, UnderivableException {
        FilePath path = work.file().path();
        Original previous = base.original();
        Recipe known = base.recipe() == null ? null : Recipe.parse(base.recipe());
        if (previous.version().removed() || previous.definition().layout() == null) {
            Optional<DerivedContent> kept = ledger.read(tx -> keptContent(tx, work.file(), rows));
            return kept.isPresent()
                    ? new Result(kept.get(), rows.recipe(), known)
                    : restart(work, rows, known, Message.of("pipeline.changes-lack-base", previous.path()));
        }
        String date = Parts.format(previous.path().folder().date());
        // Deletes would name the rows that the target may not see.
        if (base.isHidden() && !derivation.where().values().isEmpty()) {
            return restart(work, rows, known, Message.of("pipeline.changes-name-hidden-rows", date));
        }
        RowSource sent = rowsOf(previous, now);
        Recipe then = known != null
                ? known
                : base.wasWhole()
                        ? Recipe.whole(sent.columns())
                        : new DerivedRows(derivation, now.maskKey(), previous.definition(), sent).recipe();
        EarlierRows earlier = rows.earlier(sent, then);
        if (!earlier.keepsKey()) {
            return restart(work, rows, then, Message.of("pipeline.changes-other-key", date));
        }
        try (Difference difference = rows.changesSince(earlier, base.wasWhole() || base.isHidden(), store.scratch())) {
            return new Result(
                    DerivedContent.write(rows.definition(), rows.changes(difference), path, store),
                    rows.recipe(),
                    then);
        }
    }

    /** Changes that cannot follow on from the previous date begin anew, once a person has agreed. */
    private Result restart(Work work, DerivedRows rows, @Nullable Recipe baseRecipe, Message reason)
            throws IOException, UnderivableException {
        if (!isReleased(work, Hold.NO_BASE)) {
            throw UnderivableException.held(Hold.NO_BASE, reason);
        }
        return inserts(rows, work.file().path(), baseRecipe);
    }

    private Result inserts(DerivedRows rows, FilePath path, @Nullable Recipe baseRecipe)
            throws IOException, UnderivableException {
        return new Result(
                DerivedContent.write(rows.definition(), rows.allAsInserts(), path, store), rows.recipe(), baseRecipe);
    }

    private void settle(LedgerTransaction tx, Work work, Derivation used, Original original, Result result) {
        Settings now = settings.get();
        if (!isCurrent(tx, work)) {
            return;
        }
        if (!used.isSame(derivationOf(now, work.file(), original))) {
            startAnew(tx, work, original);
            return;
        }
        TrackedFile file = tx.files().get(work.file().id());
        Derivations.Entry entry = tx.derivations().of(file.id()).orElseThrow();
        DerivedFiles files = new DerivedFiles(tx, Catalog.of(now));
        new CopyVersions(tx, files.catalog()).accept(file, entry, result.content(), used.restricts());
        tx.derivations()
                .setMade(
                        file.id(),
                        result.recipe().text(),
                        result.baseRecipe() == null ? null : result.baseRecipe().text());
        // The dates before and after may have assumed other settings than were in force.
        files.review(
                now.feeds().of(file.path()).orElseThrow(),
                file.path().folder().target(),
                original.path(),
                entry.approval() == Step.Approval.AWAITED ? Step.Approval.AWAITED : Step.Approval.NONE);
    }

    /** For a step whose target has been edited since it was asked for. */
    private void startAnew(LedgerTransaction tx, Work work, Original original) {
        if (!isCurrent(tx, work)) {
            return;
        }
        Catalog catalog = Catalog.of(settings.get());
        String code = work.file().path().folder().target();
        Step.Approval approval =
                tx.derivations().of(work.file().id()).orElseThrow().approval();
        tx.steps().retire(work.step().id());
        tx.derivations().forget(work.file().id());
        catalog.feeds()
                .of(original.path())
                .filter(feed -> feed.copiesOf(original.path().folder().target()).contains(code))
                .ifPresent(feed -> {
                    if (requireNonNull(feed.targets().get(code)).derivation() != null) {
                        new DerivedFiles(tx, catalog).review(feed, code, original.path(), approval);
                    } else {
                        new CopyVersions(tx, catalog)
                                .copy(
                                        tx.files().get(original.version().fileId()),
                                        original.version().id(),
                                        code,
                                        approval);
                    }
                });
    }

    /** Null unless the settings still derive this file from that original. */
    private static @Nullable Derivation derivationOf(Settings settings, TrackedFile file, Original original) {
        String code = file.path().folder().target();
        return settings.feeds()
                .of(file.path())
                .filter(feed -> feed.copiesOf(original.path().folder().target()).contains(code)
                        && feed.pathOfCopy(original.path(), code).equals(file.path())
                        && requireNonNull(feed.targets().get(code))
                                .originalOf(file.path())
                                .equals(original.path()))
                .map(feed -> requireNonNull(feed.targets().get(code)).derivation())
                .orElse(null);
    }

    /** A release accepts what the step was last held for, and the gap that it had passed by then. */
    private boolean isReleased(Work work, Hold hold) {
        Hold last = ledger.read(tx -> tx.derivations().of(work.file().id()))
                .map(Derivations.Entry::heldFor)
                .orElse(Hold.NOTHING);
        return work.step().approval() == Step.Approval.RELEASED
                && (last == hold || (hold == Hold.GAP && last == Hold.NO_BASE));
    }

    private RowSource rowsOf(Original original, Settings now) throws IOException, UnderivableException {
        Layout layout = original.definition().layout();
        if (layout == null) {
            throw UnderivableException.failed(Message.of("pipeline.derive-without-columns", original.path()));
        }
        if (original.version().removed()) {
            throw UnderivableException.held(
                    Hold.NOTHING, Message.of("pipeline.derive-lacks-original", original.path()));
        }
        Blob blob = requireNonNull(original.version().content()).blob();
        return DataFiles.of(() -> store.blobs().open(blob), layout, original.path(), now.limits(), store.scratch())
                .goodRows(requireNonNull(original.version().rows()));
    }

    /** The content in force, if deriving would give it again. */
    private static Optional<DerivedContent> keptContent(LedgerTransaction tx, TrackedFile file, DerivedRows rows) {
        return tx.derivations()
                .of(file.id())
                .filter(entry -> rows.recipe().text().equals(entry.keptRecipe()))
                .map(entry -> file.acceptedId())
                .map(tx.versions()::get)
                .filter(version -> !version.removed()
                        && tx.definitions()
                                .of(version)
                                .text()
                                .equals(rows.definition().text()))
                .map(version -> new DerivedContent(
                        rows.definition(),
                        requireNonNull(version.content()),
                        requireNonNull(version.rows()).good()));
    }

    private static Base base(LedgerTransaction tx, Settings now, FilePath path, long versionId) {
        Original original = original(tx, versionId);
        ChangeSequence sequence = new ChangeSequence(
                tx,
                now.feeds(),
                now.feeds().of(path).orElseThrow(),
                path.folder().target());
        return new Base(
                original,
                sequence.recipeOf(original.path()).orElse(null),
                sequence.changesOf(original.path()).isEmpty(),
                sequence.isHidden(original.path()));
    }

    private static Original original(LedgerTransaction tx, long versionId) {
        Version version = tx.versions().get(versionId);
        return new Original(
                tx.files().get(version.fileId()).path(),
                version,
                tx.definitions().of(version));
    }

    private static boolean isCurrent(LedgerTransaction tx, Work work) {
        return tx.steps().get(work.step().id()).current();
    }
}
