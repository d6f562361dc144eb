package io.batchgate.gateway.pipeline.delivery;

import com.google.common.util.concurrent.Uninterruptibles;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.SystemSettings;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.Transfer;
import io.batchgate.gateway.monitoring.activity.Meters;
import io.batchgate.gateway.monitoring.activity.Traffic;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.transfer.endpoint.Endpoint;
import io.batchgate.transfer.endpoint.EndpointException;
import io.batchgate.transfer.endpoint.EndpointSettings;
import io.batchgate.transfer.endpoint.Endpoints;
import io.batchgate.transfer.pgp.PgpKeyException;
import io.batchgate.validator.rows.RowCounts;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Supplier;

/** Sends an accepted version to its target's endpoint. */
public final class DeliverAction implements StepAction {
    private static final Duration POLLING = Duration.ofMillis(100);
    private static final int POLLS = 30;

    /** More than can be in flight and lost, so a try that sent this much has left the partner with more. */
    private static final long HEADWAY = 32 << 20;

    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final Clock clock;
    private final Outbox outbox;
    private final Traffic traffic;

    public DeliverAction(Supplier<Settings> settings, Ledger ledger, Clock clock, Outbox outbox, Traffic traffic) {
        this.ledger = ledger;
        this.clock = clock;
        this.settings = settings;
        this.outbox = outbox;
        this.traffic = traffic;
    }

    @Override
    public Outcome perform(Work work) throws IOException {
        SystemSettings system =
                settings.get().system(work.file().path().folder().target());
        SystemSettings.Deliver deliver = system.deliver();
        if (deliver == null) {
            return Outcome.of(Step.State.SKIPPED, "the target no longer has files delivered");
        }
        EndpointSettings far = settings.get().endpoint(deliver.endpoint());
        Payload.Wrapping wrapping = new Payload.Wrapping(deliver.compress(), system.seal());
        LongSummaryStatistics reached = new LongSummaryStatistics();
        try {
            Payload payload = outbox.payloadFor(work.step(), work.content(), wrapping);
            Outcome outcome;
            try (Endpoint endpoint = new FencedEndpoint(Endpoints.open(far), work)) {
                String name = work.file().path() + wrapping.endings();
                RowCounts rows = work.version().rows();
                String more = (rows == null ? "" : "rows=" + rows.read() + "\n") + "version=" + work.number() + "\n";
                if (work.step().failures() == 0 || !payload.isAt(endpoint, name, more)) {
                    try (Meters.Meter meter =
                            traffic.atEndpoint(Transfer.Kind.DELIVER, system.code(), far.name(), name)) {
                        meter.expect(payload.bytes());
                        payload.send(endpoint, name, more, takeovers(work.step()), meter.throttle(), bytes -> {
                            reached.accept(bytes);
                            meter.reached(bytes);
                        });
                    }
                }
                outcome =
                        far.kind() == EndpointSettings.Kind.BATCHGATE ? farVerdict(endpoint, work) : Outcome.done(null);
            }
            traffic.activityLog().endpointAnswered(far.name());
            if (outcome.state() != Step.State.RETRYING) {
                outbox.remove(work.step());
            }
            return outcome;
        } catch (PgpKeyException e) {
            return Outcome.of(Step.State.RETRYING, String.valueOf(e.getMessage()));
        } catch (EndpointException e) {
            traffic.activityLog().endpointFailed(far.name(), String.valueOf(e.getMessage()));
            if (!e.isRefusal() && reached.getCount() > 0 && reached.getMax() - reached.getMin() >= HEADWAY) {
                return Outcome.progressed(String.valueOf(e.getMessage()));
            }
            return Outcome.of(e.isRefusal() ? Step.State.FAILED : Step.State.RETRYING, String.valueOf(e.getMessage()));
        }
    }

    /** A second delivery puts the same bytes under the same name. */
    @Override
    public boolean isRepeatable(Step step, Target target) {
        return true;
    }

    /** These are the only attempts of a delivery that the ledger keeps. */
    @Override
    public void takenOver(Step step) {
        Instant now = clock.instant();
        String note = "Another gateway took it over, and starts under a new temporary name.";
        ledger.change(tx -> tx.steps().addAttempt(step.id(), new Step.Attempt(now, now, null, note)));
    }

    private int takeovers(Step step) {
        return ledger.read(tx -> tx.steps().attempts(step.id())).size();
    }

    private static Outcome farVerdict(Endpoint endpoint, Work work) throws IOException {
        String state = "missing";
        for (int poll = 0; poll < POLLS; poll++) {
            Optional<RemoteReceipt> found =
                    RemoteReceipt.read(endpoint, work.file().path());
            if (found.isPresent()) {
                RemoteReceipt receipt = found.get();
                String rejected = Receipt.FAR_REJECTION + ": ";
                if (receipt.isRejected()) {
                    return new Outcome(Step.State.FAILED, rejected + receipt.note(), rejected + receipt.places(), null);
                }
                if (receipt.isAccepted()) {
                    return receipt.sha256().equals(work.content().sha256())
                            ? Outcome.done(null)
                            : Outcome.of(
                                    Step.State.FAILED,
                                    "the far gateway has accepted other content under this path; find out who else sends it");
                }
                state = receipt.state();
            }
            Uninterruptibles.sleepUninterruptibly(POLLING);
        }
        return Outcome.of(
                Step.State.RETRYING, "it has arrived, and the far receipt is " + state + "; waiting for the verdict");
    }
}
