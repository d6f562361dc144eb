package io.batchgate.gateway.pipeline.loading;

import com.google.common.collect.Iterables;
import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TableWriters;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the ledger learns from a plan that was carried out: its loads, its feed's settings and date, and the jobs that are stale. */
record RunRecord(LoadStep step, LoadMode mode, LoadPlan plan, PlanRun run, Timeline timeline) {
    /** A try after a crash finds the work done, and could no longer tell what it was. Too much here does no harm. */
    void beforeCommit() {
        if (!run.hasWritten()) {
            return;
        }
        Destination destination = timeline.destination();
        TableWriters.Writer writer = destination.writer();
        List<TimelineFile> revised = plan.rewind != null
                ? rewritten()
                : timeline.owners().stream()
                        .flatMap(owner -> revised(owner).stream())
                        .toList();
        destination.ledger().change(tx -> {
            run.record(tx);
            if (writer == null) {
                recordWriter(tx);
            }
            if (plan.shown != null
                    && (writer == null || writer.shown() == null || plan.shown.isAfter(writer.shown()))) {
                tx.tableWriters().setShown(destination.key(), plan.shown);
            }
            for (TimelineFile newest : revised) {
                tx.files()
                        .expectRevision(
                                tx.files().track(newest.path(), newest.feed()).id(),
                                timeline.records()
                                        .keyOf(FeedTarget.of(newest.path()))
                                        .slot());
            }
        });
    }

    void afterCommit(LedgerTransaction tx) {
        FeedLoad load = timeline.destination().load();
        // A withdrawal is not the first load under new settings, unless it has rebuilt the feed's rows by them.
        if (step.kind() == Step.Kind.LOAD
                || !timeline.destination().hasNewRules()
                || plan.rewind != null
                || plan.rebuilds.containsKey(load.key())) {
            recordWriter(tx);
        }
        if (mode == load.rules().mode()) {
            tx.tableWriters().setShown(timeline.destination().key(), plan.shown);
        }
        for (FeedLoad owner : timeline.owners()) {
            for (TrackedFile newest : tx.files()
                    .revise(
                            owner.feed().key(),
                            owner.target(),
                            timeline.records().keyOf(owner.key()).slot())) {
                tx.jobRuns()
                        .changed(
                                Subject.of(owner.feed().key()),
                                newest.path().folder().date());
            }
        }
    }

    private void recordWriter(LedgerTransaction tx) {
        long first = timeline.destination().writer() == null ? step.versionId() : 0;
        timeline.destination().recordWriter(tx, Math.max(first, run.newestVersion()), run.highestId());
    }

    /**
     * A feed's newest file, if it stays the same while earlier dates change under it. Its date's jobs are then stale. A change
     * of the newest date itself reaches its jobs as a new version.
     */
    private Optional<TimelineFile> revised(FeedLoad owner) {
        LoadPlan.Rebuild rebuild = plan.rebuilds.get(owner.key());
        boolean amended = mode.amends()
                && (rebuild != null
                        || (plan.amendment != null && plan.amendment.rules().overlaps(owner.rules())));
        if (rebuild == null && !amended) {
            return Optional.empty();
        }
        List<TimelineFile> before = rebuild == null ? timeline.chainOf(owner) : rebuild.before();
        List<TimelineFile> after = rebuild == null ? before : rebuild.after();
        LocalDate date = step.path().folder().date();
        return Optional.ofNullable(Iterables.getLast(before, null))
                .filter(newest -> after.contains(newest)
                        && after.stream().noneMatch(file -> file.date().isAfter(newest.date())))
                .filter(newest -> amended
                        ? date.isBefore(newest.date()) && !date.isBefore(Chain.baseDate(before))
                        : !versionsBefore(newest, before).equals(versionsBefore(newest, after)));
    }

    /** The later files of a history table whose days have other periods now. The first full file is the last of them. */
    private List<TimelineFile> rewritten() {
        List<TimelineFile> stale = new ArrayList<>();
        boolean differs = true;
        for (TimelineFile file : plan.writes) {
            if (differs && file.loadId() > 0) {
                stale.add(file);
            }
            differs = file.loadId() == 0 || (differs && !file.isFull());
        }
        return stale;
    }

    /** A recheck can give the same bytes other values. */
    private static List<String> versionsBefore(TimelineFile newest, List<TimelineFile> chain) {
        return chain.stream()
                .filter(file -> file.date().isBefore(newest.date()))
                .map(file -> file.sha256()
                        + (file.step() == null ? "" : " " + file.step().definitionId()))
                .toList();
    }
}
