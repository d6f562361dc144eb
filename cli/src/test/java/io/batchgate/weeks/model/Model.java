package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Event;
import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Mode;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.Story;
import io.batchgate.weeks.story.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The independent model of one week. It is told what people do, and judges what the gateway then shows. */
public final class Model {
    private final Story story;
    private final Facts facts;
    private final MemoCheck memos = new MemoCheck();
    private List<Row> lastRows = List.of();

    /** Each file's count of changes when the backup was made, or null with no backup to restore. */
    private Map<FileId, Integer> backup;

    /** False once a release has led to a table that the rules do not fix. */
    private boolean exact = true;

    public Model(Story story) {
        this.story = story;
        facts = new Facts(story);
    }

    public boolean isExact() {
        return exact;
    }

    /** Whether the feed exists, and the rules say what follows from more of its week. */
    public boolean isOpen(String feed) {
        return facts.feeds.containsKey(feed) && !facts.edited.contains(feed);
    }

    public boolean isPaused(String feed) {
        return facts.paused.contains(feed);
    }

    /** Returns what kind of upload this is, or nothing if it is not to be made. */
    public Optional<String> send(FileId id, List<Row> rows) {
        if (facts.followsEdit(id) ? !facts.edited.contains(id.feed()) : !isOpen(id.feed())) {
            return Optional.empty();
        }
        boolean late = facts.files.keySet().stream().anyMatch(other -> other.day() > id.day());
        FileHistory file = facts.files.computeIfAbsent(id, FileHistory::new);
        if (file.forgotten) {
            // The restored ledger would take the version that it knows as a repeat.
            if (!facts.sent.add(new Event.Send(id, rows))) {
                return Optional.empty();
            }
        } else if (file.accepted.equals(rows)) {
            return Optional.of("repeat");
        }
        facts.sent.add(new Event.Send(id, rows));
        boolean corrects = file.isAccepted();
        boolean holds = facts.feedOf(id).has(Feed.Trait.HOLDS_CORRECTIONS);
        file.change(rows, !isPaused(id.feed()));
        file.awaitsRelease = holds && corrects && !facts.restored;
        file.mayAwaitRelease = holds && file.everWithdrawn;
        Feed feed = facts.feedOf(id);
        memos.deleteFileCame(rows.stream()
                .filter(row -> feed.mode() == Mode.DELETE || feed.deletes(row))
                .toList());
        return Optional.of(corrects ? "correction" : late ? "late file" : "file");
    }

    /** A correction that is held for a loss has to be rejected instead. */
    public boolean mayRefuseWithdrawal(FileId id) {
        return facts.files.get(id).changes > 1 && (facts.hasHadForeignData || facts.restored);
    }

    public void withdraw(FileId id) {
        FileHistory file = facts.files.get(id);
        file.change(FileHistory.NONE, !isPaused(id.feed()));
        file.everWithdrawn = true;
    }

    /** This and the like return false, and note nothing, if the event does not fit. */
    public boolean rerun(String feed, int day) {
        List<FileHistory> files = facts.filesOf(feed).stream()
                .filter(file -> file.id.day() == day)
                .toList();
        if (!isOpen(feed)
                || files.stream().noneMatch(FileHistory::isAccepted)
                || files.stream().anyMatch(file -> file.forgotten || mayBeHeldCorrection(file))) {
            return false;
        }
        files.forEach(file -> rerun(file.id));
        return true;
    }

    public boolean skip(Event.Skip skip) {
        if (!isOpen(skip.feed())) {
            return false;
        }
        facts.everSkipped.add(skip);
        return facts.skips.add(skip);
    }

    public boolean unskip(String feed, int day) {
        return isOpen(feed) && !facts.restored && facts.skips.remove(new Event.Skip(feed, day));
    }

    /** Whether the file is accepted, and a correction of it would be the only one that is held. */
    public boolean isSettled(FileId id) {
        FileHistory file = facts.files.get(id);
        return file != null && isOpen(id.feed()) && file.isAccepted() && !file.forgotten && !mayBeHeldCorrection(file);
    }

    public boolean reject(FileId id) {
        FileHistory file = facts.files.get(id);
        if (file == null || !isOpen(id.feed()) || !file.awaitsRelease || file.everWithdrawn) {
            return false;
        }
        file.change(file.inForce, false);
        file.awaitsRelease = false;
        return true;
    }

    public boolean rerun(FileId id) {
        if (!isSettled(id)) {
            return false;
        }
        FileHistory file = facts.files.get(id);
        file.change(file.accepted, !isPaused(id.feed()));
        return true;
    }

    public boolean pause(String feed) {
        return isOpen(feed) && facts.paused.add(feed);
    }

    public boolean resume(String feed) {
        return facts.paused.remove(feed);
    }

    public List<FileId> releasable(Observation seen) {
        return facts.files.keySet().stream()
                .filter(file -> seen.isHeld(file) && !isPaused(file.feed()))
                .toList();
    }

    public void release(FileId id) {
        FileHistory file = facts.files.get(id);
        exact &= !facts.restored && !facts.edited.contains(id.feed());
        if (!file.awaitsRelease) {
            file.everReleased = true;
            facts.foreignRowsGivenUp = true;
            memos.giveUp();
            if (!file.mayAwaitRelease) {
                facts.justReleased.add(id);
            }
        }
        file.awaitsRelease = false;
        file.mayAwaitRelease = false;
    }

    /** Only a feed that has rows in the table, and no unfinished step, is edited. */
    public boolean edit(String feed, Observation seen) {
        List<FileHistory> files = facts.filesOf(feed);
        boolean fits = isOpen(feed)
                && !isPaused(feed)
                && !facts.restored
                && !facts.feeds.get(feed).has(Feed.Trait.JOB)
                && files.stream().allMatch(file -> seen.isOver(file.id))
                && files.stream().anyMatch(FileHistory::isAccepted)
                && seen.rows(TableId.MAIN).stream()
                        .anyMatch(row ->
                                row.get("branch").equals(facts.feeds.get(feed).branch()));
        if (fits) {
            facts.edited.add(feed);
            backup = null;
        }
        return fits;
    }

    public boolean addLoad() {
        if (story.secondLoad().isEmpty() || facts.restored) {
            return false;
        }
        facts.addTable(story, TableId.EXTRA);
        backup = null;
        return true;
    }

    public boolean changeByHand(Event.ChangeByHand change, Observation seen) {
        TableFacts table = facts.tables.get(change.table());
        boolean fits = table != null
                && table.firstFeed().mode() == Mode.UPSERT
                && isOpen(table.firstFeed().id())
                && !seen.rows(table.id).isEmpty();
        if (fits) {
            facts.hasBeenChangedByHand = true;
            table.changedByHand.put(change.id(), Set.copyOf(facts.files.keySet()));
        }
        return fits;
    }

    public void tableMoved() {
        facts.hasMoved = true;
    }

    /** Takes the table as it is afterwards. */
    public void memoFilled(String id, String memo, List<Row> rows) {
        facts.hasHadForeignData = true;
        memos.filled(id, memo);
        lastRows = rows;
    }

    public boolean backUp() {
        if (!facts.paused.isEmpty() || !facts.edited.isEmpty()) {
            return false;
        }
        backup = new HashMap<>();
        facts.files.forEach((id, file) -> backup.put(id, file.changes));
        return true;
    }

    public boolean restore() {
        if (backup == null || !facts.paused.isEmpty()) {
            return false;
        }
        facts.restored = true;
        for (FileHistory file : facts.files.values()) {
            file.predatesRestore = true;
            file.forgotten = backup.getOrDefault(file.id, 0) != file.changes;
            file.awaitsRelease = false;
        }
        return true;
    }

    public List<Finding> judge(Observation seen) {
        List<Finding> findings = new ArrayList<>();
        facts.tables.forEach((id, table) ->
                findings.addAll(new StepCheck(facts, table, seen.tables().get(id)).check()));
        if (exact && findings.isEmpty()) {
            facts.tables.forEach((id, table) ->
                    findings.addAll(new TableCheck(facts, table, seen.tables().get(id)).check()));
            findings.addAll(memos.check(lastRows, seen.rows(TableId.MAIN)));
            findings.addAll(new JobCheck(facts).check(seen.readings()));
            findings.addAll(new TotalCheck(story, facts, seen).check());
            facts.feeds.values().stream()
                    .filter(feed -> feed.has(Feed.Trait.CHANGES_ONLY))
                    .forEach(feed -> findings.addAll(new ChangesCheck(facts, feed, seen.changes()).check()));
        }
        lastRows = seen.rows(TableId.MAIN);
        facts.justReleased.clear();
        return findings;
    }

    private boolean mayBeHeldCorrection(FileHistory file) {
        return file.awaitsRelease
                || file.mayAwaitRelease
                || (facts.restored && facts.feedOf(file.id).has(Feed.Trait.HOLDS_CORRECTIONS));
    }
}
