package io.batchgate.gateway.config;

import io.batchgate.naming.BusinessCalendar;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Work that runs once for each business date, when the feeds and jobs that it follows are done.
 *
 * @param id the name of its settings file
 */
public record Job(String id, List<String> after, List<Call> steps, BusinessCalendar calendar, ServicePolicy policy) {
    private static final List<String> ACTIONS = List.of("sql", "run", "http");

    static Job read(
            String id,
            Section job,
            Collection<String> followable,
            Set<String> databases,
            Calendars calendars,
            Home home) {
        job.allow(Stream.concat(Stream.of("after", "steps"), ServicePolicy.KEYS.stream())
                .toList());
        List<String> after = job.list("after", Values.oneOf("feed or job", followable));
        List<Call> steps = job.sections("steps").stream()
                .map(step -> readStep(step, databases, home))
                .toList();
        if (after.isEmpty() || steps.isEmpty()) {
            String key = after.isEmpty() ? "after" : "steps";
            throw job.fault(key, "a job needs a list under '" + key + "'");
        }
        return new Job(id, after, steps, calendars.of(job), ServicePolicy.read(job));
    }

    /** Differs once what the first steps do has been edited, and is empty for none. Their options do not count. */
    public String digestOfFirst(int count) {
        return count == 0
                ? ""
                : Token.hash(steps.stream()
                        .limit(count)
                        .map(Call::action)
                        .map(action -> action instanceof Call.Run run
                                ? run.command().toString()
                                : action instanceof Call.Http http ? http.url() : action.name())
                        .collect(Collectors.joining("\n")));
    }

    /** A feed's extract runs as a job under the feed's id, which follows nothing. */
    static Job extracting(Feed feed, ExtractSettings extract) {
        Call call = new Call(new Call.Extract(feed.id(), extract.database()), Duration.ZERO, 0, List.of(0), true);
        return new Job(feed.id(), List.of(), List.of(call), feed.schedule().calendar(), feed.policy());
    }

    private static Call readStep(Section step, Set<String> databases, Home home) {
        step.allow(Stream.concat(ACTIONS.stream(), Call.OPTIONS.stream()).toList());
        List<String> actions = ACTIONS.stream().filter(step.names()::contains).toList();
        if (actions.size() != 1) {
            throw step.fault("", "each step is one of sql, run and http");
        }
        return switch (actions.get(0)) {
            case "sql" -> Call.sql(step, databases, home);
            case "run" -> Call.run(step);
            default -> Call.http(step);
        };
    }
}
