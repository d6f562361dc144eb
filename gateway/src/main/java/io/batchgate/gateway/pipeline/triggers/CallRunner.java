package io.batchgate.gateway.pipeline.triggers;

import io.batchgate.gateway.config.Call;
import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Sets off a command or a request, for a file's step or a job's. */
public record CallRunner(Home home, Store store, Clock clock) {
    /**
     * How one try went.
     *
     * @param fault null if it succeeded
     */
    public record Result(Step.Attempt attempt, @Nullable String fault) {}

    /** Takes a call whose action is a command or a request. */
    public Result call(Call call, Placeholders placeholders) throws IOException {
        if (call.action() instanceof Call.Http http) {
            Step.Attempt attempt = WebRequest.send(http, placeholders, call.timeout(), clock);
            Integer status = attempt.exitCode();
            if (status == null) {
                return failed(attempt, "the request got no answer");
            }
            return status / 100 == 2
                    ? new Result(attempt, null)
                    : failed(attempt, "the request was answered with " + status);
        }
        Path output = Files.createTempFile(store.scratch(), "output", null);
        try {
            List<String> command = ((Call.Run) call.action())
                    .command().stream().map(placeholders::fill).toList();
            Step.Attempt attempt = ExternalCommand.run(command, home.folder(), call.timeout(), output, clock);
            if (attempt.exitCode() == null) {
                return failed(attempt, "the command could not start, or ran past its timeout");
            }
            return call.okExit().contains(attempt.exitCode())
                    ? new Result(attempt, null)
                    : failed(attempt, "the command exited with " + attempt.exitCode());
        } finally {
            FileUtils.deleteQuietly(output.toFile());
        }
    }

    private static Result failed(Step.Attempt attempt, String what) {
        return new Result(attempt, what + "; the console and 'batchgate show' have its output");
    }
}
