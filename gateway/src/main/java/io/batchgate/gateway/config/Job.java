package io.batchgate.gateway.config;

import io.batchgate.message.Message;
import io.batchgate.naming.BusinessCalendar;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Work that runs once for each business date, when the feeds and jobs that it follows are done.
 *
 * @param id the name of its settings file
 */
public record Job(String id, List<String> after, List<Call> steps, BusinessCalendar calendar, ServicePolicy policy) {
    private static final SectionKeys STEP_KEYS = new SectionKeys("step", Call.KEYS);
    private static final OptionalKey<Section> SQL = STEP_KEYS.optional("sql", ValueType.section(() -> Call.SQL_KEYS));

    static final SectionKeys KEYS = new SectionKeys("job", ServicePolicy.KEYS);
    static final Key<List<String>> AFTER = KEYS.required(
            "after",
            ValueType.listOf(ValueType.nameOf(Message.of("config.kind.feed-or-job"), SettingsReader::feedAndJobIds)));
    private static final Key<List<Section>> STEPS =
            KEYS.required("steps", ValueType.listOf(ValueType.section(() -> STEP_KEYS)));

    static Job read(String id, Section job) {
        job.check(KEYS);
        List<String> after = job.get(AFTER);
        List<Call> steps = job.get(STEPS).stream().map(Job::readStep).toList();
        return new Job(id, after, steps, ServicePolicy.calendar(job), ServicePolicy.read(job));
    }

    /**
     * A digest of what the first steps do, without their options; empty for no steps. Ledgers store it, so the way in which
     * it is computed must not change.
     */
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

    /** A feed's extract runs as a job under the feed's id. */
    static Job extracting(Feed feed, ExtractSettings extract) {
        Call call = new Call(new Call.Extract(feed.id(), extract.database()), Duration.ZERO, 0, List.of(0), true);
        return new Job(
                feed.id(), extract.after(), List.of(call), feed.schedule().calendar(), feed.policy());
    }

    private static Call readStep(Section step) {
        if (Stream.of(SQL, Call.RUN, Call.HTTP).filter(step::mentions).count() != 1) {
            throw step.error(Message.of("config.one-action"));
        }
        Call.refuseEnvWithoutRun(step);
        if (step.mentions(SQL)) {
            return Call.sql(step.require(SQL), step);
        }
        return step.mentions(Call.RUN) ? Call.run(step) : Call.http(step);
    }
}
