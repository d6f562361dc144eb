package io.batchgate.gateway.ports.tree;

import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.config.SystemSettings;
import io.batchgate.gateway.intake.LivenessCheck;
import io.batchgate.gateway.intake.RefusedException;
import io.batchgate.gateway.intake.Sender;
import io.batchgate.gateway.intake.UploadHandle;
import io.batchgate.gateway.intake.WriteMode;
import io.batchgate.gateway.ledger.Audit;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.ledger.model.Transfer;
import io.batchgate.gateway.monitoring.activity.Meters;
import io.batchgate.gateway.ports.GatewayContext;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Everything that one system can see and do, whatever the protocol. What it may not see does not exist for it. */
public final class Tree {
    private final String system;
    private final String address;
    private final Sender sender;
    private final GatewayContext context;

    Tree(String system, String address, LivenessCheck liveness, GatewayContext context) {
        this.system = system;
        this.address = address;
        this.sender = new Sender(system, address, liveness);
        this.context = context;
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

    public UploadHandle write(TreePath path, WriteMode mode) throws IOException {
        // A system that has been taken out of the settings writes nothing more.
        sources();
        context.intake().refuseIfStopping(system, path.toString());
        UploadHandle handle = context.intake().open(sender, path.toString(), mode);
        return new MeteredUpload(handle, meter(Transfer.Kind.UPLOAD, path));
    }

    /** Opens a file that {@link #find} gave. Unless it is a receipt, which senders poll, the audit trail has it first. */
    public Download read(TreePath path, Entry entry) throws IOException {
        if (entry.body() == null) {
            throw new MessageIOException(Message.of("ports.is-folder"));
        }
        if (!ReceiptView.isReceipt(path)) {
            Message size = Audit.withVersion(Message.of("intake.bytes", entry.size()), entry.version());
            context.ledger()
                    .change(tx -> tx.audit().add(AuditEntry.Kind.DOWNLOAD, system, address, path.toString(), size));
        }
        Download.Listener listener = entry.listener().get();
        SeekableByteChannel content = entry.body().get();
        Meters.Meter meter = meter(Transfer.Kind.DOWNLOAD, path);
        meter.expect(entry.size());
        return new Download(content, meter, listener);
    }

    /** Puts a request that failed into the audit trail. */
    public void noteRefusal(@Nullable TreePath path, Message reason) {
        context.traffic()
                .activityLog()
                .note(AuditEntry.Kind.REFUSAL, system, address, path == null ? null : path.toString(), reason);
    }

    public void rename(TreePath from, TreePath to) throws IOException {
        if (find(from).isFolder() || !context.intake().has(system, from.toString())) {
            throw RefusedException.notAllowed(Message.of("ports.rename-foreign"));
        }
        context.intake().rename(sender, from.toString(), to.toString());
    }

    /** Hides a file from this system. What was accepted stays in force. */
    public void delete(TreePath path) throws IOException {
        sources();
        if (context.intake().delete(sender, path.toString())) {
            return;
        }
        if (targetView().file(path.folder(), path.name()).isEmpty()) {
            throw RefusedException.notAllowed(
                    find(path).isFolder() ? Message.of("ports.is-folder") : Message.of("ports.receipt-delete"));
        }
        targetView().hide(path.folder(), path.name());
    }

    /** Folders that fit the scheme are always there, so making one only asks whether it fits. */
    public void makeFolder(TreePath path) throws IOException {
        if (views().stream().noneMatch(view -> view.hasFolder(path.segments()))) {
            context.intake().admitFolder(system, path.toString());
        }
    }

    /** Succeeds for a folder with no files, which is then still there. */
    public void removeFolder(TreePath path) throws IOException {
        if (!list(path).stream().allMatch(Entry::isFolder)) {
            throw RefusedException.notAllowed(Message.of("ports.folder-not-empty"));
        }
    }

    /** Only a system's own uploads keep the time. */
    public void setModified(TreePath path, Instant time) {
        context.intake().setModified(system, path.toString(), time);
    }

    /** The language in which this system is answered. */
    public Language language() {
        return context.settings().get().languageOf(system);
    }

    public Clock clock() {
        return context.clock();
    }

    /** Gives the reason for what looks like a wrong folder of the system's own. */
    private NoSuchFileException missing(TreePath path) throws RefusedException {
        List<String> segments = path.segments();
        if (segments.size() <= 3
                && sources().contains(segments.get(0))
                && !path.name().contains(".")) {
            try {
                context.intake().admitFolder(system, path.toString());
            } catch (RefusedException refusal) {
                noteRefusal(path, Message.from(refusal));
                return new MissingFileException(path, refusal.message());
            }
        }
        return new NoSuchFileException(path.toString()) {
            /** Clients ask for a name before each upload. */
            @Override
            public synchronized Throwable fillInStackTrace() {
                return this;
            }
        };
    }

    private Meters.Meter meter(Transfer.Kind kind, TreePath path) {

        return context.traffic().atPort(kind, system, address, path.toString());
    }

    private Entry folder(String name) {
        return new Entry(name, 0, context.clock().instant(), null);
    }

    /** Throws if a reload has taken the system away since it logged in. */
    private List<String> sources() throws RefusedException {
        SystemSettings login = context.settings().get().systems().get(system);
        if (login == null) {
            throw RefusedException.notAllowed(Message.of("ports.system-removed", system));
        }
        return login.sources();
    }

    private List<View> views() throws RefusedException {
        List<View> views = new ArrayList<>();
        List<String> sources = sources();
        Feeds feeds = context.settings().get().feeds();
        LocalDate today = LocalDate.now(clock());
        for (String source : sources) {
            SourceView uploads = new SourceView(
                    system, source, feeds.namesOf(source), today, context.ledger(), context.store(), context.intake());
            views.add(uploads);
            views.add(new OwnNamesView(uploads, uploads.names().own()));
            views.add(new ReceiptView(uploads, feeds, language(), clock()));
        }
        views.add(targetView());
        return views;
    }

    private TargetView targetView() {
        return new TargetView(
                system,
                context.settings().get().feeds(),
                context.ledger(),
                context.store().blobs());
    }
}
