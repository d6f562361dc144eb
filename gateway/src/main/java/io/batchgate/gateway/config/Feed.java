package io.batchgate.gateway.config;

import io.batchgate.naming.ExpectedNames;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FeedKey;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Folder;
import io.batchgate.naming.Frequency;
import io.batchgate.naming.NameException;
import io.batchgate.naming.Parts;
import io.batchgate.naming.Schedule;
import io.batchgate.validator.control.ControlSyntax;
import java.time.Duration;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of file that a source sends.
 *
 * @param id the name of its settings file, by which commands call it
 * @param targets by system code
 * @param keep how long its files stay in the store; null for good
 */
public record Feed(
        String id,
        ExpectedNames names,
        FeedDefinition definition,
        Map<String, Target> targets,
        Schedule schedule,
        ServicePolicy policy,
        @Nullable ExtractSettings extract,
        @Nullable Duration keep) {
    static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();
    private static final List<String> KEYS = Stream.concat(
                    Stream.of(
                            "extends",
                            "source",
                            "name",
                            "frequency",
                            "extent",
                            "batches",
                            "days-ahead",
                            "targets",
                            "extract",
                            "keep"),
                    Stream.concat(FeedDefinition.KEYS.stream(), ServicePolicy.KEYS.stream()))
            .toList();

    static Feed read(
            String id,
            Section feed,
            Set<String> systems,
            Set<String> databases,
            Calendars calendars,
            Duration usualKeep) {
        feed.allow(KEYS);
        FeedKey key = new FeedKey(
                feed.required("source", Values.oneOf("system", systems)),
                feed.required("name", Feed::description),
                feed.optional("frequency", Feed::frequency).orElse(Frequency.D));
        FeedDefinition definition = new FeedDefinition(feed);
        Map<String, Target> targets = readTargets(feed, definition, systems, databases);
        ExtractSettings extract =
                feed.names().contains("extract") ? ExtractSettings.read(feed, databases, definition.layout()) : null;
        Extent extent = feed.optional("extent", Feed::extent)
                .orElse(extract == null || extract.extent() == Extent.ALL ? null : Extent.ADD);
        if (extract != null && extent != null && extent != extract.extent()) {
            throw feed.fault("extent", "this feed's extract writes " + extract.extent() + " files");
        }
        if (feed.flag("batches") && extent == Extent.ALL) {
            throw feed.fault("batches", "only ADD files come in batches, and this feed's extent is ALL");
        }
        ControlSyntax control = definition.control();
        Map<String, String> copies = new TreeMap<>();
        Set<String> direct = new TreeSet<>();
        targets.forEach((code, target) -> {
            if (target.copyOf() == null) {
                direct.add(code);
            } else {
                copies.put(code, target.copyOf());
            }
        });
        copies.keySet()
                .forEach(code -> feed.section("targets")
                        .section(code)
                        .required("copy-of", Values.oneOf("target that is sent to", direct)));
        ExpectedNames names = new ExpectedNames(
                key,
                direct,
                copies,
                extent,
                feed.flag("batches"),
                feed.optional("days-ahead", Values.between(0, 3660)).orElse(ExpectedNames.DEFAULT_DAYS_AHEAD),
                control == null ? null : control.suffix());
        Duration keep = feed.optional("keep", Feed::keep).orElse(usualKeep);
        return new Feed(
                id,
                names,
                definition,
                targets,
                new Schedule(key.frequency(), calendars.of(feed)),
                ServicePolicy.read(feed),
                extract,
                keep.equals(FOREVER) ? null : keep);
    }

    static Duration keep(String text) {
        return text.equals("forever") ? FOREVER : Values.interval(text);
    }

    public FeedKey key() {
        return names.feed();
    }

    /** The path under which this date's file is expected for a target. A feed that takes both extents shows ALL. */
    public FilePath expectedPath(LocalDate date, String target) {
        return new FilePath(
                new Folder(key().source(), date, target),
                key().description(),
                Objects.requireNonNullElse(names.extent(), Extent.ALL),
                key().frequency(),
                0);
    }

    private static Map<String, Target> readTargets(
            Section feed, FeedDefinition definition, Set<String> systems, Set<String> databases) {
        Section section = feed.section("targets");
        if (section.names().isEmpty()) {
            throw feed.fault("targets", "'targets' is missing; name a system that gets the files, as in { EDW: {} }");
        }
        Map<String, Target> targets = new TreeMap<>();
        for (String code : section.names()) {
            Target target = Target.read(section.section(code), databases, definition.layout());
            targets.put(section.name(code, Values.oneOf("system", systems)), target);
        }
        return Collections.unmodifiableMap(targets);
    }

    private static String description(String text) {
        try {
            return Parts.description(text);
        } catch (NameException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static Frequency frequency(String text) {
        return Frequency.spelled(text).orElseThrow(() -> Values.expected("D, W, M, Q or Y", text));
    }

    private static Extent extent(String text) {
        return Extent.spelled(text).orElseThrow(() -> Values.expected("ALL or ADD", text));
    }
}
