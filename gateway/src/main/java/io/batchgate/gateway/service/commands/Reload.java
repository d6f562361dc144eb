package io.batchgate.gateway.service.commands;

import com.google.common.base.Stopwatch;
import io.batchgate.gateway.config.SettingsException;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Nodes;
import io.batchgate.gateway.ledger.model.Node;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks every running gateway, through the ledger, to read its settings again. Each has its own files and secrets. */
public final class Reload {
    private static final Duration POLLING = Duration.ofMillis(50);
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String NONE_RUNNING = "no gateway is running; the settings are read when one starts";

    private Reload() {}

    /** For a command. */
    public static String ask(SettingsReader settings, Actor actor, Clock clock)
            throws IOException, InterruptedException {
        return ask(Ledger.attach(settings.ledger(), clock).orElseThrow(() -> new IOException(NONE_RUNNING)), actor);
    }

    /** Returns once they are in force. Throws {@link SettingsException} if a gateway has kept its old ones. */
    public static String ask(Ledger ledger, Actor actor) throws IOException, InterruptedException {
        List<Node> asked = ledger.read(tx -> tx.nodes().alive());
        long request = ledger.write(tx -> tx.nodes().askReload());
        Stopwatch waited = Stopwatch.createStarted();
        List<String> faults = new ArrayList<>();
        int answered = 0;
        for (Node node : asked) {
            Optional<Nodes.Reloads> answer = answerOf(ledger, node, request, waited);
            answered += answer.isPresent() ? 1 : 0;
            answer.map(Nodes.Reloads::fault)
                    .ifPresent(fault -> faults.add(fault + "\nthe old settings stay in force"
                            + (asked.size() == 1 ? "" : " on " + node.host())));
        }
        if (answered == 0) {
            throw new IOException(NONE_RUNNING);
        }
        ledger.change(tx ->
                actor.audit(tx, null, faults.isEmpty() ? "reloaded the settings" : "tried to reload wrong settings"));
        if (!faults.isEmpty()) {
            throw new SettingsException(String.join("\n", faults));
        }
        return "The settings are in force" + (answered == 1 ? "." : " on " + answered + " gateways.");
    }

    /** Empty if the gateway has gone. */
    private static Optional<Nodes.Reloads> answerOf(Ledger ledger, Node node, long request, Stopwatch waited)
            throws IOException, InterruptedException {
        while (waited.elapsed().compareTo(PATIENCE) < 0) {
            Optional<Nodes.Reloads> reloads = ledger.read(tx -> tx.nodes().reloads(node.id()));
            if (reloads.isEmpty() || reloads.get().done() >= request) {
                return reloads;
            }
            Thread.sleep(POLLING.toMillis());
        }
        throw new IOException("the gateway on " + node.host() + " has not answered; see its log");
    }
}
