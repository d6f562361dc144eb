package io.batchgate.gateway.ports.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.store.BlobReader;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Parts;
import io.batchgate.validator.rows.RowCounts;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The accepted files that are addressed to a system, each with a control file that the gateway writes. */
record TargetView(String system, Feeds feeds, Ledger ledger, BlobReader blobs) implements View {
    private static final String CONTROL_SUFFIX = ".ok";

    @Override
    public boolean hasFolder(List<String> path) {
        if (path.isEmpty() || path.size() > 3) {
            return path.isEmpty();
        }
        // A target may look into a date's folder before anything has come.
        List<String> whole = new ArrayList<>(path);
        if (whole.size() == 1) {
            whole.add(Parts.format(LocalDate.EPOCH));
        }
        if (whole.size() == 2) {
            whole.add(system);
        }
        return View.folder(whole)
                .filter(folder -> folder.target().equals(system) && sources().contains(folder.source()))
                .isPresent();
    }

    @Override
    public Collection<String> foldersIn(List<String> path) {
        return switch (path.size()) {
            case 0 -> sources();
            case 1 -> ledger.read(tx -> tx.files().datesBetween(path.get(0), system));
            case 2 -> List.of(system);
            default -> List.of();
        };
    }

    @Override
    public List<Entry> filesIn(List<String> path) {
        List<TrackedFile> files = View.folder(path)
                .map(folder -> ledger.read(tx -> tx.files().in(folder)))
                .orElse(List.of());
        List<TrackedFile> unseen = files.stream()
                .filter(file -> file.acceptedId() != null && !file.acceptedId().equals(file.listedId()))
                .toList();
        if (!unseen.isEmpty()) {
            ledger.change(tx ->
                    unseen.forEach(file -> tx.files().setListed(file.id(), requireNonNull(file.acceptedId()))));
        }
        return ledger.read(
                tx -> files.stream().flatMap(file -> entries(tx, file)).toList());
    }

    @Override
    public Optional<Entry> file(List<String> folder, String name) {
        return pathOf(folder, name)
                .flatMap(path -> ledger.read(tx -> tx.files().find(path).stream()
                        .flatMap(file -> entries(tx, file))
                        .filter(entry -> entry.name().equals(name))
                        .findFirst()));
    }

    /**
     * Hides the version that the target last saw. A fetch counts before a listing, since {@code rm *} lists again. So a
     * routine that fetches and then deletes never loses a correction that came in between.
     */
    void hide(List<String> folder, String name) {
        ledger.change(tx -> pathOf(folder, name).flatMap(tx.files()::find).ifPresent(file -> {
            boolean control = name.endsWith(CONTROL_SUFFIX);
            Long hidden = control ? file.hiddenControlId() : file.hiddenDataId();
            long seen = Stream.of(file.fetchedId(), file.listedId())
                    // After a rejected correction, the version in force is older than the hidden one.
                    .filter(version -> version != null
                            && (hidden == null || hidden < version || version.equals(file.acceptedId())))
                    .findFirst()
                    .orElse(Objects.requireNonNullElse(hidden, file.acceptedId()));
            if (control) {
                tx.files().hideControl(file.id(), seen);
            } else {
                tx.files().hideData(file.id(), seen);
            }
        }));
    }

    private Set<String> sources() {
        Set<String> sources = new TreeSet<>(feeds.sourcesFor(system));
        sources.addAll(ledger.read(tx -> tx.files().sourcesFor(system)));
        return sources;
    }

    private Optional<FilePath> pathOf(List<String> folder, String name) {
        return folder.isEmpty() || !folder.get(folder.size() - 1).equals(system)
                ? Optional.empty()
                : View.path(folder, name, name.endsWith(CONTROL_SUFFIX) ? CONTROL_SUFFIX : "");
    }

    private Stream<Entry> entries(LedgerTransaction tx, TrackedFile file) {
        if (file.acceptedId() == null) {
            return Stream.empty();
        }
        Version version = tx.versions().get(file.acceptedId());
        if (version.removed() || !isAllowed(tx, file, version)) {
            return Stream.empty();
        }
        StoredBlob content = requireNonNull(version.content());
        String name = file.path().fileName();
        Stream.Builder<Entry> entries = Stream.builder();
        if (!file.acceptedId().equals(file.hiddenDataId())) {
            entries.add(new Entry(
                    name,
                    content.bytes(),
                    version.received(),
                    () -> fetch(file, version),
                    () -> FetchRecorder.of(ledger, version),
                    version.number()));
        }
        if (!file.acceptedId().equals(file.hiddenControlId())) {
            entries.add(Entry.ofBytes(name + CONTROL_SUFFIX, control(version, content), version.received())
                    .withVersion(version.number()));
        }
        return entries.build();
    }

    /** Taking a target out of its feed does not bring back the copies from before its masks. */
    private boolean isAllowed(LedgerTransaction tx, TrackedFile file, Version version) {
        return tx.derivations().isAllowed(version, file.path(), feeds);
    }

    private SeekableByteChannel fetch(TrackedFile file, Version version) throws IOException {
        if (!Objects.equals(file.fetchedId(), version.id())) {
            ledger.change(tx -> {
                tx.files().setFetched(file.id(), version.id());
                tx.history().add(file, Message.of("ports.fetch-started", system, version.number()));
            });
        }
        return blobs.channel(requireNonNull(version.content()).blob());
    }

    private static byte[] control(Version version, StoredBlob content) {
        RowCounts rows = version.rows();
        return ("bytes=" + content.bytes() + "\n" + (rows == null ? "" : "rows=" + rows.read() + "\n") + "sha256="
                        + content.sha256() + "\nversion=" + version.number() + "\n")
                .getBytes(UTF_8);
    }
}
