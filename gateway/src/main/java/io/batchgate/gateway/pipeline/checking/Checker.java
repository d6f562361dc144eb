package io.batchgate.gateway.pipeline.checking;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteSource;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.intake.Pairing;
import io.batchgate.gateway.ledger.CheckResult;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.gateway.pipeline.steps.StepWorkers;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.naming.DataName;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks the versions that pairing has queued. */
public final class Checker implements TaskQueue.Handler {
    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final Store store;
    private final Clock clock;
    private final StepWorkers steps;
    private final HeadStart.Source headStarts;

    private record Work(
            TrackedFile file,
            Version version,
            Upload upload,
            Submission submission,
            FileCheck.@Nullable Known accepted) {}

    public Checker(
            Supplier<Settings> settings,
            Ledger ledger,
            Store store,
            HeadStart.Source headStarts,
            StepWorkers steps,
            Clock clock) {
        this.clock = clock;
        this.steps = steps;
        this.headStarts = headStarts;
        this.settings = settings;
        this.ledger = ledger;
        this.store = store;
    }

    @Override
    public void recover(String worker) {
        steps.recover(worker);
    }

    @Override
    public void run(String subject, String worker) {
        long versionId = Long.parseLong(subject);
        try {
            Optional<Work> work =
                    ledger.read(tx -> tx.versions().find(versionId).flatMap(version -> prepare(tx, version)));
            if (work.isPresent()) {
                check(work.get(), worker);
            }
        } catch (IOException e) {
            noteFault(versionId, String.valueOf(e.getMessage()));
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            noteFault(versionId, "see the gateway's log");
            throw e;
        }
    }

    private void check(Work work, String worker) throws IOException {
        FilePath path = work.file().path();
        // Accepting it with no steps would report as done what was never loaded.
        Target target = settings.get()
                .feeds()
                .targetOf(path)
                .orElseThrow(() -> new IOException("the settings no longer have this file's feed and target"));
        try (StepWorkers.FirstStep first = steps.firstStep(worker)) {
            inspectAndSettle(work, target, first);
            first.perform();
        }
    }

    private void inspectAndSettle(Work work, Target target, StepWorkers.FirstStep first) throws IOException {
        Version version = work.version();
        try (HeadStart headStart = headStarts.offer(work.file(), version, target);
                StoreWorkspace workspace = new StoreWorkspace(store, headStart)) {
            FileCheck.Result result =
                    new FileCheck(work.submission(), settings.get().limits(), workspace, clock).run(work.accepted());
            CheckResult findings = workspace.finish(result, work.upload().stored());
            // A change that throws may still have committed, and then names these files.
            workspace.spare();
            workspace.release(ledger.write(tx -> {
                if (!tx.versions().get(version.id()).equals(version)) {
                    return CheckResult.NONE;
                }
                return new Settlement(tx, store, version).settle(findings, () -> {
                    List<Step.Plan> plans =
                            StepPlans.of(
                                            target,
                                            settings.get()
                                                    .system(work.file()
                                                            .path()
                                                            .folder()
                                                            .target())
                                                    .deliver())
                                    .stream()
                                    .map(headStart::adopt)
                                    .toList();
                    Step.Approval approval = work.file().acceptedId() != null
                                    && settings.get()
                                            .feeds()
                                            .of(work.file().path())
                                            .orElseThrow()
                                            .policy()
                                            .holdsCorrections()
                            ? Step.Approval.AWAITED
                            : Step.Approval.NONE;
                    StepSequence.begin(tx, work.file(), version.id(), plans, approval, step -> first.take(tx, step));
                    Copies.accept(tx, settings.get(), work.file(), version.id(), approval);
                });
            }));
        }
    }

    private Optional<Work> prepare(LedgerTransaction tx, Version version) {
        // A task may run twice, or early. Only the first version in line is checked.
        if (!Pairing.firstChecking(tx, version.fileId()).equals(Optional.of(version))) {
            return Optional.empty();
        }
        TrackedFile file = tx.files().get(version.fileId());
        Upload upload = tx.uploads().get(version.uploadId());
        StoredBlob stored = upload.stored();
        Submission submission = new Submission(
                nameOf(file, upload),
                file.path()::isCalled,
                tx.definitions().of(version),
                Submission.Bytes.of(store.path(stored.blob()), stored.bytes(), stored.sha256()),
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
        return Optional.of(new Work(file, version, upload, submission, accepted));
    }

    private void noteFault(long versionId, String cause) {
        ledger.change(tx -> {
            if (tx.versions().get(versionId).state() == Version.State.CHECKING) {
                tx.versions().setMessage(versionId, "the gateway could not check it, and will try again: " + cause);
            }
        });
    }

    private static DataName nameOf(TrackedFile file, Upload upload) {
        try {
            return DataName.parse(file.path().folder(), upload.name());
        } catch (NameException e) {
            throw new IllegalStateException("the ledger holds a name outside the scheme", e);
        }
    }
}
