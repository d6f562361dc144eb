package io.batchgate.gateway.pipeline.triggers;

import io.batchgate.gateway.config.Call;
import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.store.Store;
import io.batchgate.message.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** Sets off a command or a request, for a file's step or a job's. */
public record CallRunner(Home home, Store store, Clock clock) {

    /** Takes a call whose action is a command or a request. The outcome is done or failed, and has the attempt. */
    public Outcome call(Call call, Placeholders placeholders) throws IOException {
        if (call.action() instanceof Call.Http http) {
            Step.Attempt attempt = WebRequest.send(http, placeholders, call.timeout(), clock);
            Integer status = attempt.exitCode();
            if (status == null) {
                return failed(attempt, Message.of("pipeline.no-answer"));
            }
            return status / 100 == 2
                    ? Outcome.done(null).with(attempt)
                    : failed(attempt, Message.of("pipeline.http-status", status));
        }
        Path output = Files.createTempFile(store.scratch(), "output", null);
        try {
            List<String> command = ((Call.Run) call.action())
                    .command().stream().map(placeholders::fill).toList();
            Step.Attempt attempt = ExternalCommand.run(command, home.folder(), call.timeout(), output, clock);
            if (attempt.exitCode() == null) {
                return failed(attempt, Message.of("pipeline.command-incomplete"));
            }
            return call.okExit().contains(attempt.exitCode())
                    ? Outcome.done(null).with(attempt)
                    : failed(attempt, Message.of("pipeline.exit-code", attempt.exitCode()));
        } finally {
            FileUtils.deleteQuietly(output.toFile());
        }
    }

    private static Outcome failed(Step.Attempt attempt, Message what) {
        return Outcome.of(Step.State.FAILED, Message.of("pipeline.see-output", what))
                .with(attempt);
    }
}
