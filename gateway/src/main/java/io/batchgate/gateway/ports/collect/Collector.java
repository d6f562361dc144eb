package io.batchgate.gateway.ports.collect;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.SystemSettings;
import io.batchgate.gateway.intake.Intake;
import io.batchgate.gateway.intake.Sender;
import io.batchgate.gateway.intake.UploadHandle;
import io.batchgate.gateway.intake.WriteMode;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.Transfer;
import io.batchgate.gateway.ledger.status.Receipts;
import io.batchgate.gateway.monitoring.activity.Meters;
import io.batchgate.gateway.monitoring.activity.Traffic;
import io.batchgate.gateway.ports.tree.MeteredUpload;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.transfer.endpoint.Endpoint;
import io.batchgate.transfer.endpoint.EndpointSettings;
import io.batchgate.transfer.endpoint.Endpoints;
import io.batchgate.transfer.endpoint.RemoteFile;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches one system's files from its endpoint, and drops what has changed as that system would. */
public final class Collector implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Collector.class);

    /** Remote times are in whole seconds. After this long, a further change has a later one. */
    private static final Duration TICK = Duration.ofMillis(1100);

    private final String system;
    private final SystemSettings.Collect collect;
    private final EndpointSettings remote;
    private final Ledger ledger;
    private final Intake intake;
    private final Traffic traffic;
    private final Clock clock;
    private final PairFinder finder;
    private final Map<String, Message> faults = new HashMap<>();

    public Collector(
            SystemSettings system, Settings settings, Ledger ledger, Intake intake, Traffic traffic, Clock clock) {
        this.system = system.code();
        this.collect = requireNonNull(system.collect());
        this.remote = settings.endpoint(collect.endpoint());
        this.ledger = ledger;
        this.intake = intake;
        this.traffic = traffic;
        this.clock = clock;
        this.finder = new PairFinder(system, settings.feeds(), intake, clock);
    }

    /** One round. What it does not get is left for the next. */
    @Override
    public void run() {
        Deque<RemotePair> pairs = new ArrayDeque<>();
        attempt(remote.name(), endpoint -> pairs.addAll(find(endpoint)));
        if (pairs.stream().anyMatch(pair -> !changed(pair).isEmpty())) {
            Uninterruptibles.sleepUninterruptibly(TICK);
        }
        // A fault closes the connection. The other files go on with a new one, for as long as that can be had.
        for (int left = Integer.MAX_VALUE; !pairs.isEmpty() && pairs.size() < left; ) {
            left = pairs.size();
            attempt(pairs.getFirst().path().toString(), endpoint -> {
                while (!pairs.isEmpty()) {
                    take(endpoint, pairs.removeFirst());
                }
            });
        }
    }

    /** Logs a fault when it begins or changes, and not in every round. */
    private void attempt(String subject, IOConsumer<Endpoint> visit) {
        try (Endpoint endpoint = Endpoints.open(remote)) {
            visit.accept(endpoint);
            faults.remove(subject);
            traffic.contacted(remote.name(), null);
        } catch (IOException e) {
            Message fault = Message.from(e);
            traffic.contacted(remote.name(), fault);
            if (!fault.equals(faults.put(subject, fault))) {
                LOG.warn("Collecting for {} from {}: {}", system, remote.name(), fault);
            }
        }
    }

    /** The pairs that there is something to do for, newest business date first. */
    private List<RemotePair> find(Endpoint endpoint) throws IOException {
        Instant since = clock.instant().minus(collect.lookBack());
        List<RemotePair> found = remote.isWebServer() ? finder.probe(endpoint, since) : finder.list(endpoint, since);
        return found.stream()
                .filter(pair -> pair.modified().isAfter(since) && pair.isComplete())
                .filter(pair -> !changed(pair).isEmpty() || (collect.remove() && isAccepted(pair.path())))
                .sorted(Comparator.comparing(pair -> pair.path().folder().date(), Comparator.reverseOrder()))
                .toList();
    }

    private List<RemoteFile> changed(RemotePair pair) {
        return ledger.read(tx -> pair.halves().stream()
                .filter(half ->
                        !tx.collected().stampOf(system, pair.nameOf(half)).equals(Optional.of(RemotePair.stamp(half))))
                .toList());
    }

    private void take(Endpoint endpoint, RemotePair pair) throws IOException {
        List<RemoteFile> changed = changed(pair);
        for (RemoteFile half : changed) {
            if (!fetch(endpoint, pair, half)) {
                return;
            }
        }
        // Only what was accepted is removed: a rejected file may be one that the partner is still writing.
        if (collect.remove() && changed.isEmpty() && isAccepted(pair.path()) && isUnchanged(endpoint, pair)) {
            if (pair.control() != null) {
                endpoint.delete(pair.nameOf(pair.control()));
            }
            endpoint.delete(pair.nameOf(pair.data()));
            // Whatever next has these names is fetched before it is removed, even with the same size and time.
            ledger.change(tx ->
                    pair.halves().forEach(half -> tx.collected().record(system, pair.nameOf(half), "removed")));
        }
    }

    /** Comes in under a temporary name that is tied to the remote content, so that an interrupted one is resumed. */
    private boolean fetch(Endpoint endpoint, RemotePair pair, RemoteFile half) throws IOException {
        String name = pair.nameOf(half);
        String draft = pair.path().folder() + "/." + half.name() + "." + RemotePair.stamp(half);
        intake.requireRoomFor(half.size(), half.equals(pair.control()));
        Sender sender = Sender.onBehalfOf(system);
        UploadHandle handle = intake.open(sender, draft, WriteMode.KEEP);
        try {
            if (handle.size() < half.size()) {
                try (InputStream content = endpoint.read(name, handle.size());
                        Meters.Meter meter = traffic.atEndpoint(Transfer.Kind.COLLECT, system, remote.name(), name)) {
                    meter.expect(half.size());
                    new MeteredUpload(handle, meter).append(content);
                }
            }
            if (handle.size() != half.size() || !isUnchanged(endpoint, pair)) {
                intake.delete(sender, draft);
                return false;
            }
            handle.setModified(half.modified());
            handle.finish();
        } finally {
            handle.abort();
        }
        intake.rename(sender, draft, name);
        ledger.change(tx -> tx.collected().record(system, name, RemotePair.stamp(half)));
        return true;
    }

    private static boolean isUnchanged(Endpoint endpoint, RemotePair pair) throws IOException {
        for (RemoteFile half : pair.halves()) {
            if (!endpoint.stat(pair.nameOf(half)).map(RemotePair::stamp).equals(Optional.of(RemotePair.stamp(half)))) {
                return false;
            }
        }
        return true;
    }

    private boolean isAccepted(FilePath path) {
        return ledger.read(tx -> tx.files().find(path).map(new Receipts(tx, clock.getZone())::of))
                .filter(receipt -> EnumSet.of(Receipt.State.ACCEPTED, Receipt.State.DONE, Receipt.State.FAILED)
                        .contains(receipt.state()))
                .isPresent();
    }
}
