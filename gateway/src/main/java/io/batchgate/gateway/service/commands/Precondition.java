package io.batchgate.gateway.service.commands;

import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.status.Receipts;
import io.batchgate.message.Message;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of a file that an operator decided on. An action is refused once the file has moved on.
 *
 * @param version the latest version; null for any
 * @param stamp also changes when that version is settled anew under its number, or is held for another reason; null for any
 */
public record Precondition(
        @Nullable Integer version, @Nullable String stamp) {

    public static final Precondition NONE = new Precondition(null, null);

    public static Precondition ofVersion(@Nullable Integer version) {
        return new Precondition(version, null);
    }

    /** How a file stands now. */
    public static Precondition of(LedgerTransaction tx, TrackedFile file) {
        Receipts receipts = new Receipts(tx, ZoneOffset.UTC);
        return receipts.latest(file)
                .map(latest -> new Precondition(receipts.number(file, latest), stamp(tx, file, latest)))
                .orElse(NONE);
    }

    private static String stamp(LedgerTransaction tx, TrackedFile file, Version latest) {
        List<Message> holds = tx.steps().inState(file.id(), Step.State.HELD).stream()
                .flatMap(step -> Stream.ofNullable(step.message()))
                .toList();
        return latest.id() + "." + latest.state() + "." + file.acceptedId() + "." + holds.hashCode();
    }

    void require(LedgerTransaction tx, TrackedFile file) {
        Precondition now = of(tx, file);
        if (version != null && !version.equals(now.version)) {
            throw new NothingToDoException(
                    now.version == null
                            ? Message.of("service.no-data", file.path())
                            : Message.of("service.not-latest", version, file.path(), now.version));
        }
        if (stamp != null && !stamp.equals(now.stamp)) {
            throw new NothingToDoException(Message.of("service.changed-meanwhile", file.path()));
        }
    }
}
