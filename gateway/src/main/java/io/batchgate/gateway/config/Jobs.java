package io.batchgate.gateway.config;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.graph.Traverser;
import io.batchgate.message.Message;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** All jobs of a home, and how they follow the feeds and each other. */
public final class Jobs {
    private final Map<String, Job> byId = new TreeMap<>();
    private final ListMultimap<String, String> followers = ArrayListMultimap.create();
    private final Feeds feeds;

    private Jobs(Feeds feeds) {
        this.feeds = feeds;
    }

    static Jobs read(SettingsReader settings, Map<String, Path> files, Feeds feeds) {
        Map<String, Section> sections = new TreeMap<>();
        files.forEach((id, file) -> sections.put(id, settings.section(Yaml.read(settings.home(), file))));
        Jobs jobs = new Jobs(feeds);
        sections.forEach((id, section) -> {
            if (feeds.byId(id).isPresent()) {
                throw section.error(Message.of("config.job-named-like-feed", id));
            }
            jobs.byId.put(id, Job.read(id, section));
        });
        jobs.all().forEach(job -> job.after().forEach(id -> jobs.followers.put(id, job.id())));
        Set<String> acyclic = new HashSet<>();
        sections.keySet().forEach(id -> jobs.refuseCycles(List.of(id), acyclic, sections));
        return jobs;
    }

    public Collection<Job> all() {
        return byId.values();
    }

    public Optional<Job> byId(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** A job, or the one that runs this feed's extract. */
    public Optional<Job> runnable(String id) {
        return byId(id).or(() ->
                feeds.extracting(id).map(feed -> Job.extracting(feed, requireNonNull(feed.extract()))));
    }

    /** Whether a feed or job has this business date. A job has those of its schedule for which anything it follows has a date. */
    public boolean hasDate(String id, LocalDate date) {
        Job job = byId.get(id);
        return job == null
                ? feeds.byId(id)
                        .filter(feed -> feed.first().schedule().has(date))
                        .isPresent()
                : job.schedule().has(date) && hasInput(job, date, this::hasDate);
    }

    /** Whether a period needs this date of a feed or job: it has the date, and neither it nor all its inputs begin later. */
    public boolean isNeeded(String id, LocalDate date) {
        Job job = byId.get(id);
        return job == null
                ? hasDate(id, date) && !feeds.byId(id).orElseThrow().policy().beginsAfter(date)
                : job.schedule().has(date) && !job.policy().beginsAfter(date) && hasInput(job, date, this::isNeeded);
    }

    private static boolean hasInput(Job job, LocalDate date, BiPredicate<String, LocalDate> counts) {
        return job.after().isEmpty()
                || job.period(date).anyMatch(day -> job.after().stream().anyMatch(id -> counts.test(id, day)));
    }

    /** The jobs that follow any of these feeds and jobs, directly or not, nearest first. */
    public List<String> followersOf(Collection<String> ids) {
        List<String> direct =
                ids.stream().flatMap(id -> followers.get(id).stream()).toList();
        return ImmutableList.copyOf(Traverser.<String>forGraph(followers::get).breadthFirst(direct));
    }

    private void refuseCycles(List<String> chain, Set<String> acyclic, Map<String, Section> sections) {
        String last = chain.get(chain.size() - 1);
        if (acyclic.contains(last)) {
            return;
        }
        for (String next : byId(last).map(Job::after).orElse(List.of())) {
            List<String> longer = Stream.concat(chain.stream(), Stream.of(next)).toList();
            if (chain.contains(next)) {
                throw requireNonNull(sections.get(last))
                        .error(Job.AFTER, Message.of("config.job-cycle", String.join(" -> ", longer)));
            }
            refuseCycles(longer, acyclic, sections);
        }
        acyclic.add(last);
    }
}
