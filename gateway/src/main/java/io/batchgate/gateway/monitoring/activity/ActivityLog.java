package io.batchgate.gateway.monitoring.activity;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.batchgate.gateway.ledger.Audit;
import io.batchgate.gateway.ledger.Contacts;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.ledger.model.Contact;
import io.batchgate.message.Message;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Gathers audit entries and contacts that no transaction causes, and writes them a moment later. So a login never waits
 * for the disk, and a flood of refusals cannot hold up the ledger.
 */
public final class ActivityLog {
    private static final int MOST_WAITING = 10_000;
    private static final int LONGEST_TEXT = 1000;

    private final Ledger ledger;
    private final Clock clock;
    private final BlockingQueue<AuditEntry> entries = new ArrayBlockingQueue<>(MOST_WAITING);
    private final Map<Contacts.Party, Contact> contacts = new ConcurrentHashMap<>();
    private final AtomicLong dropped = new AtomicLong();
    private final Cache<AuditEntry, Boolean> recent = CacheBuilder.newBuilder()
            .maximumSize(MOST_WAITING)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    public ActivityLog(Ledger ledger, Clock clock) {
        this.ledger = ledger;
        this.clock = clock;
    }

    public void note(
            AuditEntry.Kind kind, String who, @Nullable String address, @Nullable String about, Message message) {
        String name = Audit.sanitize(who, LONGEST_TEXT);
        String subject = about == null ? null : Audit.sanitize(about, LONGEST_TEXT);
        AuditEntry entry = new AuditEntry(0, clock.instant(), kind, name, address, subject, Audit.sanitize(message));
        if (!entries.offer(entry)) {
            dropped.incrementAndGet();
        }
    }

    /** For what recurs with every request: the same entry is made once in ten minutes. */
    public void noteOnce(AuditEntry.Kind kind, String who, String address, Message message) {
        AuditEntry timeless = new AuditEntry(0, Instant.EPOCH, kind, who, address, null, message);
        if (recent.asMap().putIfAbsent(timeless, true) == null) {
            note(kind, who, address, null, message);
        }
    }

    public void systemCame(String code, String address) {
        contacts.put(Contacts.Party.system(code), new Contact(clock.instant(), address, null));
    }

    /** Takes null if the endpoint has answered. A failed try keeps the time of the last good one. */
    public void endpointContacted(String name, @Nullable Message fault) {
        contacts.compute(
                Contacts.Party.endpoint(name),
                (party, earlier) -> fault == null
                        ? new Contact(clock.instant(), null, null)
                        : new Contact(earlier == null ? null : earlier.at(), null, Audit.sanitize(fault)));
    }

    /** Writes what has gathered. If the ledger fails, it all stays for the next time. */
    public synchronized void flush() {
        List<AuditEntry> batch = List.copyOf(entries);
        Map<Contacts.Party, Contact> met = Map.copyOf(contacts);
        long lost = dropped.get();
        if (batch.isEmpty() && met.isEmpty()) {
            return;
        }
        ledger.change(tx -> {
            batch.forEach(tx.audit()::add);
            met.forEach(tx.contacts()::record);
            if (lost > 0) {
                tx.audit()
                        .add(AuditEntry.Kind.REFUSAL, "?", null, null, Message.of("monitoring.entries-dropped", lost));
            }
        });
        batch.forEach(written -> entries.remove());
        met.forEach(contacts::remove);
        dropped.addAndGet(-lost);
    }
}
