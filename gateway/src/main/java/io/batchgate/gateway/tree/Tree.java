package io.batchgate.gateway.tree;

import io.batchgate.gateway.intake.Intake;
import io.batchgate.gateway.intake.Receiver;
import io.batchgate.gateway.intake.Refusal;
import io.batchgate.gateway.intake.WriteMode;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.store.Store;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Everything that one system can see and do, whatever the protocol. What it may not see does not exist for it. */
public final class Tree {
    private final String system;
    private final Settings settings;
    private final Ledger ledger;
    private final Store store;
    private final Intake intake;
    private final Clock clock;

    public Tree(String system, Settings settings, Ledger ledger, Store store, Intake intake, Clock clock) {
        this.system = system;
        this.settings = settings;
        this.ledger = ledger;
        this.store = store;
        this.intake = intake;
        this.clock = clock;
    }

    public Entry find(TreePath path) throws IOException {
        List<View> views = views();
        for (View view : views) {
            Optional<Entry> file = view.file(path.folder(), path.name());
            if (file.isPresent()) {
                return file.get();
            }
        }
        if (views.stream().anyMatch(view -> view.hasFolder(path.segments()))) {
            return folder(path.name());
        }
        throw missing(path);
    }

    public List<Entry> list(TreePath path) throws IOException {
        List<View> views =
                views().stream().filter(view -> view.hasFolder(path.segments())).toList();
        if (views.isEmpty()) {
            throw missing(path);
        }
        Map<String, Entry> entries = new TreeMap<>();
        for (View view : views) {
            view.foldersIn(path.segments()).forEach(name -> entries.putIfAbsent(name, folder(name)));
            view.filesIn(path.segments()).forEach(file -> entries.putIfAbsent(file.name(), file));
        }
        return List.copyOf(entries.values());
    }

    public Receiver write(TreePath path, WriteMode mode) throws IOException {
        return intake.open(system, path.toString(), mode);
    }

    public void rename(TreePath from, TreePath to) throws IOException {
        if (find(from).isFolder() || !intake.has(system, from.toString())) {
            throw Refusal.notAllowed("a system can rename only its own uploads");
        }
        intake.rename(system, from.toString(), to.toString());
    }

    /** Hides a file from this system. What was accepted stays in force. */
    public void delete(TreePath path) throws IOException {
        if (intake.delete(system, path.toString())) {
            return;
        }
        if (targetView().file(path.folder(), path.name()).isEmpty()) {
            throw Refusal.notAllowed(find(path).isFolder() ? "this is a folder" : "receipts cannot be deleted");
        }
        targetView().hide(path.folder(), path.name());
    }

    /** Folders that fit the scheme are always there, so making one only asks whether it fits. */
    public void makeFolder(TreePath path) throws IOException {
        if (views().stream().noneMatch(view -> view.hasFolder(path.segments()))) {
            intake.admitFolder(system, path.toString());
        }
    }

    /** Succeeds for a folder with no files, which is then still there. */
    public void removeFolder(TreePath path) throws IOException {
        if (!list(path).stream().allMatch(Entry::isFolder)) {
            throw Refusal.notAllowed("the folder is not empty");
        }
    }

    /** Only a system's own uploads keep the time. */
    public void setModified(TreePath path, Instant time) {
        intake.setModified(system, path.toString(), time);
    }

    public Clock clock() {
        return clock;
    }

    /** Gives the reason for what looks like a wrong folder of the system's own. */
    private NoSuchFileException missing(TreePath path) {
        List<String> segments = path.segments();
        if (segments.size() <= 3
                && settings.system(system).sources().contains(segments.get(0))
                && !path.name().contains(".")) {
            try {
                intake.admitFolder(system, path.toString());
            } catch (Refusal refusal) {
                return new NoSuchFileException(path.toString(), null, refusal.getMessage());
            }
        }
        return new NoSuchFileException(path.toString());
    }

    private Entry folder(String name) {
        return new Entry(name, 0, clock.instant(), null);
    }

    private List<View> views() {
        List<View> views = new ArrayList<>();
        for (String source : settings.system(system).sources()) {
            SourceView uploads = new SourceView(
                    system, source, settings.feeds().namesOf(source), LocalDate.now(clock), ledger, store);
            views.add(uploads);
            views.add(new ReceiptView(uploads, ledger, store, settings.timezone()));
        }
        views.add(targetView());
        return views;
    }

    private TargetView targetView() {
        return new TargetView(system, settings.feeds(), ledger, store);
    }
}
