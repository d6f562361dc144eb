package io.batchgate.gateway.pipeline.checking;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.intake.GrowingUpload;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.pipeline.DataFiles;
import io.batchgate.gateway.pipeline.loading.EarlyLoad;
import io.batchgate.gateway.pipeline.loading.LoadAction;
import io.batchgate.gateway.store.Store;
import io.batchgate.validator.layout.Layout;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Begins an {@link EarlyCheck} for each fast upload that may load early, and keeps it until a check takes it over. */
public final class EarlyChecks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EarlyChecks.class);

    /** How long a load that has all rows waits for the control file. */
    private static final Duration FOR_THE_CHECK = Duration.ofSeconds(5);

    private final Ledger ledger;
    private final Store store;
    private final LoadAction loads;

    /** By upload id. Whoever removes one closes it. */
    private final Map<Long, EarlyCheck> waiting = new ConcurrentHashMap<>();

    /** A load that is undone leaves dead rows in its table, and a sender is likely to do the same every night. */
    private final Set<String> undoneFeeds = ConcurrentHashMap.newKeySet();

    public EarlyChecks(Ledger ledger, Store store, LoadAction loads) {
        this.ledger = ledger;
        this.store = store;
        this.loads = loads;
    }

    /** Returns at once. */
    public void begin(GrowingUpload upload) {
        // In a cluster, another gateway may get the check.
        if (ledger.isShared()) {
            return;
        }
        EarlyCheck check = new EarlyCheck(upload);
        waiting.put(upload.upload().id(), check);
        Thread reading = new Thread(() -> run(check), "early-check");
        reading.setDaemon(true);
        reading.start();
    }

    /** Null unless one has read this version's bytes under the settings in force, and its load may still commit. */
    @Nullable
    EarlyCheck take(TrackedFile file, Version version, Upload upload) {
        EarlyCheck check = waiting.remove(upload.id());
        if (check == null) {
            return null;
        }
        boolean taken = false;
        try {
            taken = check.upload().became(version.id())
                    && check.load().filter(load -> load.bind(version)).isPresent()
                    && loads.earlyLoad(file, version) != null;
            return taken ? check : null;
        } finally {
            if (!taken) {
                check.close();
            }
        }
    }

    @Override
    public void close() {
        waiting.keySet().stream().map(waiting::remove).filter(Objects::nonNull).forEach(EarlyCheck::close);
    }

    private void run(EarlyCheck check) {
        Upload upload = check.upload().upload();
        TrackedFile file = null;
        try {
            file = ledger.read(tx -> tx.files().get(requireNonNull(upload.fileId())));
            read(check, file);
        } catch (IOException e) {
            LOG.debug("{} is left to its check: {}", upload.name(), e.getMessage());
        } finally {
            boolean settled = check.end() && check.awaitClose(FOR_THE_CHECK);
            if (!settled && waiting.remove(upload.id(), check)) {
                if (file != null && check.load().isPresent()) {
                    undoneFeeds.add(file.feed());
                }
                check.close();
            }
        }
    }

    private void read(EarlyCheck check, TrackedFile file) throws IOException {
        EarlyLoad load = undoneFeeds.contains(file.feed()) ? null : loads.earlyLoad(file, null);
        if (load == null) {
            return;
        }
        Settings now = load.settings();
        Layout layout = now.feeds().of(file.path()).orElseThrow().definition().layout();
        if (layout != null) {
            check.read(DataFiles.of(check.upload(), layout, file.path(), now.limits(), store.scratch()), load);
        }
    }
}
