package io.batchgate.gateway.service.commands;

import com.google.common.base.Stopwatch;
import io.batchgate.gateway.config.SettingsException;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Nodes;
import io.batchgate.gateway.ledger.model.Node;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks every running gateway, through the ledger, to read its settings again. Each has its own files and secrets. */
public final class Reload {
    private static final Duration POLLING = Duration.ofMillis(50);
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Message NONE_RUNNING = Message.of("service.none-running");

    private Reload() {}

    /** For a command. */
    public static Message ask(SettingsReader settings, Actor actor, Clock clock)
            throws IOException, InterruptedException {
        return ask(
                Ledger.attach(settings.ledger(), clock).orElseThrow(() -> new MessageIOException(NONE_RUNNING)), actor);
    }

    /** Returns once they are in force. Throws {@link SettingsException} if a gateway has kept its old ones. */
    public static Message ask(Ledger ledger, Actor actor) throws IOException, InterruptedException {
        List<Node> asked = ledger.read(tx -> tx.nodes().alive());
        long request = ledger.write(tx -> tx.nodes().askReload());
        Stopwatch waited = Stopwatch.createStarted();
        List<Message> faults = new ArrayList<>();
        int answered = 0;
        for (Node node : asked) {
            Optional<Nodes.Reloads> answer = answerOf(ledger, node, request, waited);
            answered += answer.isPresent() ? 1 : 0;
            answer.map(Nodes.Reloads::fault)
                    .ifPresent(fault -> faults.addAll(List.of(
                            fault,
                            asked.size() == 1
                                    ? Message.of("service.old-settings-stay")
                                    : Message.of("service.old-settings-stay-on", node.host()))));
        }
        if (answered == 0) {
            throw new MessageIOException(NONE_RUNNING);
        }
        Message outcome =
                faults.isEmpty() ? Message.of("service.audit-reload") : Message.of("service.audit-reload-failed");
        ledger.change(tx -> actor.audit(tx, null, outcome));
        if (!faults.isEmpty()) {
            throw new SettingsException(Message.lines(faults));
        }
        return answered == 1 ? Message.of("service.reloaded") : Message.of("service.reloaded-on", answered);
    }

    /** Empty if the gateway has gone. */
    private static Optional<Nodes.Reloads> answerOf(Ledger ledger, Node node, long request, Stopwatch waited)
            throws IOException, InterruptedException {
        while (waited.elapsed().compareTo(TIMEOUT) < 0) {
            Optional<Nodes.Reloads> reloads = ledger.read(tx -> tx.nodes().reloads(node.id()));
            if (reloads.isEmpty() || reloads.get().done() >= request) {
                return reloads;
            }
            Thread.sleep(POLLING.toMillis());
        }
        throw new MessageIOException(Message.of("service.reload-unanswered", node.host()));
    }
}
