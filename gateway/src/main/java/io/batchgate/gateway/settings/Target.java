package io.batchgate.gateway.settings;

import io.batchgate.loader.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What happens to a feed's accepted file for one target system, besides that the system can fetch it. */
public record Target(
        @Nullable LoadSettings load,
        @Nullable RunSettings run,
        @Nullable String copyOf) {
    public record LoadSettings(String database, TableName table) {}

    /**
     * A command to start.
     *
     * @param idempotent whether it may start again after a crash that hid whether it had done its work
     */
    public record RunSettings(
            List<String> command, Duration timeout, int retries, List<Integer> okExit, boolean idempotent) {}

    private static final List<String> RUN_OPTIONS = List.of("timeout", "retries", "ok-exit", "idempotent");

    static Target read(Section section, Set<String> databases) {
        section.allow(Stream.concat(Stream.of("load", "run", "copy-of"), RUN_OPTIONS.stream())
                .toList());
        for (String option : RUN_OPTIONS) {
            if (section.has(option) && !section.has("run")) {
                throw section.fault(option, "'" + option + "' goes with 'run'");
            }
        }
        return new Target(
                section.names().contains("load") ? readLoad(section.section("load"), databases) : null,
                section.names().contains("run") ? readRun(section) : null,
                section.text("copy-of"));
    }

    private static LoadSettings readLoad(Section load, Set<String> databases) {
        load.allow("database", "table", "mode");
        load.optional("mode", Values.oneOf("mode", List.of("append")));
        return new LoadSettings(
                load.required("database", Values.oneOf("database", databases)),
                load.required("table", TableName::parse));
    }

    private static RunSettings readRun(Section section) {
        List<String> command = section.list("run", Function.identity());
        if (command.isEmpty()) {
            throw section.fault("run", "run: expected a command and its arguments, such as [loader, \"{file}\"]");
        }
        List<Integer> okExit = section.list("ok-exit", Values.between(0, 255));
        return new RunSettings(
                command,
                section.optional("timeout", Values::duration).orElse(Duration.ofHours(1)),
                section.optional("retries", Values.between(0, 1000)).orElse(0),
                okExit.isEmpty() ? List.of(0) : okExit,
                section.flag("idempotent"));
    }
}
