package io.batchgate.gateway.pipeline.checking;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteSource;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.CheckResult;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.ProgressLog;
import io.batchgate.gateway.ledger.RunningWork;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.gateway.pipeline.loading.EarlyLoad;
import io.batchgate.gateway.pipeline.loading.LoadAction;
import io.batchgate.gateway.pipeline.steps.FirstStep;
import io.batchgate.gateway.pipeline.steps.WorkerLoop;
import io.batchgate.gateway.store.Store;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.batchgate.naming.DataName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks the versions that are queued, and settles each by its verdict. */
public record Checker(
        Supplier<Settings> settings,
        Ledger ledger,
        Store store,
        LoadAction loads,
        EarlyChecks earlyChecks,
        WorkerLoop<Step> steps,
        Clock clock)
        implements TaskQueue.Handler {
    private record Work(
            TrackedFile file,
            Version version,
            Upload upload,
            Submission submission,
            FileCheck.@Nullable Known accepted,
            CheckWatch watch,
            boolean mustWait) {}

    @Override
    public void recover(String worker) {
        steps.recover(worker);
    }

    @Override
    public void run(String subject, String worker) {
        long versionId = Long.parseLong(subject);
        try (FirstStep first = new FirstStep(steps, loads.pools(), worker)) {
            Optional<Work> work =
                    ledger.read(tx -> tx.versions().find(versionId).flatMap(version -> prepare(tx, version)));
            if (work.isPresent() && !defer(work.get())) {
                RunningWork.Watch watch = watch(work.get());
                try (watch) {
                    check(work.get(), first);
                }
                first.taken().ifPresent(steps::perform);
            }
        } catch (IOException e) {
            if (noteFault(versionId, Message.from(e))) {
                throw new UncheckedIOException(e);
            }
        } catch (RuntimeException e) {
            noteFault(versionId, Message.of("pipeline.see-log"));
            throw e;
        }
    }

    /** Queues the checks that no longer have an earlier one to wait for. */
    public void resumeDeferred() {
        if (!ledger.read(tx -> order(tx).freed()).isEmpty()) {
            ledger.change(tx -> order(tx).freed().forEach(tx.checks()::resume));
        }
    }

    private RunningWork.Watch watch(Work work) {
        return ledger.runningWork()
                .watch(
                        ProgressLog.check(work.version().id()),
                        List.of(ProgressLog.WORKERS),
                        work.version().message() == null,
                        settings.get().feeds().stuckAfter(work.file().path()));
    }

    private boolean defer(Work work) {
        return work.mustWait()
                && ledger.write(tx -> !isCurrent(tx, work.version())
                        || order(tx).defer(work.file().path(), work.version()));
    }

    private void check(Work work, FirstStep first) throws IOException {
        Version version = work.version();
        // Accepting it with no steps would report as done what was never loaded.
        Target target = settings.get()
                .feeds()
                .targetOf(work.file().path())
                .orElseThrow(() -> new MessageIOException(Message.of("pipeline.target-removed")));
        try (EarlyCheck begun = earlyChecks.take(work.file(), version, work.upload());
                EarlyLoad early = begun == null ? earlyLoad(work) : begun.load().orElseThrow();
                StoreWorkspace workspace = new StoreWorkspace(
                        store,
                        early,
                        begun,
                        settings.get().languageOf(work.upload().system()),
                        work.watch())) {
            FileCheck.Result checked =
                    new FileCheck(work.submission(), settings.get().limits(), workspace, clock).run(work.accepted());
            if (begun != null && checked.verdict().accepted()) {
                begun.await(work.watch());
            }
            CheckResult result = workspace.finish(checked, work.upload().stored());
            // A change that throws may still have committed, and then names these files.
            workspace.spare();
            workspace.release(ledger.write(tx -> {
                // An earlier file may have become complete meanwhile. This one is then checked again, after it.
                if (!isCurrent(tx, version)
                        || (result.verdict().accepted()
                                && order(tx).defer(work.file().path(), version))) {
                    return CheckResult.NONE;
                }
                return new Settlement(tx, settings.get(), store, version).settle(result, target, early, first);
            }));
        }
    }

    private @Nullable EarlyLoad earlyLoad(Work work) {
        boolean mayBeLarge = work.upload().bytes() >= FileCheck.LARGE
                || requireNonNull(work.upload().wrappers()).isWrapped();
        return mayBeLarge ? loads.earlyLoad(work.file(), work.version()) : null;
    }

    private Optional<Work> prepare(LedgerTransaction tx, Version version) {
        // A task may run twice, or early. Only the first version in line is checked.
        if (!tx.checks().first(version.fileId()).equals(Optional.of(version))) {
            return Optional.empty();
        }
        TrackedFile file = tx.files().get(version.fileId());
        Upload upload = tx.uploads().firstOf(version);
        CheckWatch watch = new CheckWatch(() -> ledger.read(later -> isCurrent(later, version)));
        Submission submission = new Submission(
                new DataName(file.path(), requireNonNull(upload.wrappers())),
                file.path()::isCalled,
                tx.definitions().of(version),
                watch.around(Submission.Bytes.of(store.blobs(), upload.stored())),
                version.controlId() == null
                        ? null
                        : ByteSource.wrap(tx.uploads().content(version.controlId())),
                false,
                settings.get().pgpKeysOf(upload.system(), file.path().folder().source()));
        FileCheck.Known accepted = Optional.ofNullable(version.rechecked() ? null : file.acceptedId())
                .map(tx.versions()::get)
                .map(known -> new FileCheck.Known(
                        requireNonNull(known.content()).sha256(),
                        tx.definitions().of(known),
                        known.rows()))
                .orElse(null);
        return Optional.of(new Work(
                file, version, upload, submission, accepted, watch, order(tx).mustWait(file.path(), version)));
    }

    private CheckOrder order(LedgerTransaction tx) {
        return new CheckOrder(tx, settings.get().feeds());
    }

    private static boolean isCurrent(LedgerTransaction tx, Version version) {
        return tx.versions().get(version.id()).equals(version);
    }

    /** Returns whether the check is still wanted. */
    private boolean noteFault(long versionId, Message cause) {
        return ledger.write(tx -> {
            boolean wanted = tx.versions().get(versionId).state() == VersionState.CHECKING;
            if (wanted) {
                tx.lifecycle().explain(versionId, Message.of("pipeline.check-retried", cause));
            }
            return wanted;
        });
    }
}
