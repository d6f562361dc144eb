package io.batchgate.gateway.operations.desk;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.batchgate.gateway.deadlines.Watchman;
import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Glance;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.settings.Feed;
import io.batchgate.gateway.settings.Job;
import io.batchgate.gateway.terms.Alert;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the night's items, and whatever is left over from other dates. */
record NightReader(Survey survey) {
    private static final Comparator<Item> BY_DEADLINE = Comparator.comparing(
                    Item::due, Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(Item::status)
            .thenComparing(Item::id);

    private record Place(String id, @Nullable String target, LocalDate date) {
        static Place of(Item item) {
            return new Place(item.id(), item.target(), item.date());
        }
    }

    Tonight read(@Nullable LocalDate date) {
        List<Item> night = night(date);
        Risks risks = new Risks(survey);
        Set<Place> places = night.stream().map(Place::of).collect(Collectors.toCollection(HashSet::new));
        List<Risks.Risk> concerns = new ArrayList<>();
        night.forEach(item -> risks.of(item, true).ifPresent(concerns::add));
        Set<Item> atRisk = concerns.stream().map(Risks.Risk::item).collect(Collectors.toSet());
        if (date == null) {
            leftOver(places).forEach(item -> risks.of(item, false).ifPresent(concerns::add));
        }

        return new Tonight(
                night.stream().collect(Collectors.groupingBy(Item::date, Collectors.counting())).entrySet().stream()
                        .max(Map.Entry.<LocalDate, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                        .map(Map.Entry::getKey)
                        .orElse(date == null ? survey.nightOf(null) : date),
                survey.now(),
                night.stream()
                        .collect(Collectors.groupingBy(Item::status, TreeMap::new, Collectors.summingInt(item -> 1))),
                night.stream()
                        .filter(item -> item.due() != null)
                        .collect(Collectors.groupingBy(
                                item -> requireNonNull(item.due()), TreeMap::new, Collectors.toList()))
                        .entrySet()
                        .stream()
                        .map(group -> deadline(group.getKey(), group.getValue(), atRisk))
                        .toList(),
                concerns.stream()
                        .sorted(Risks.MOST_URGENT_FIRST)
                        .limit(Tonight.MOST_CONCERNS)
                        .map(risks::explain)
                        .toList(),
                concerns.size(),
                night.stream()
                        .filter(item -> !item.status().isOver() && !atRisk.contains(item))
                        .sorted(BY_DEADLINE)
                        .limit(Tonight.MOST_CONCERNS)
                        .toList());
    }

    private List<Item> night(@Nullable LocalDate chosen) {
        List<Item> items = new ArrayList<>();
        for (Feed feed : survey.feeds().all()) {
            LocalDate date = chosen == null ? survey.nightOf(feed.care()) : chosen;
            Subject subject = Subject.of(feed.key());
            for (String target : feed.targets().keySet()) {
                List<Glance> came = survey.filesOn(subject, target, date);
                if (!came.isEmpty() || (feed.schedule().has(date) && survey.expects(subject, feed.care(), date))) {
                    items.add(survey.item(feed, target, date, came));
                }
            }
        }
        for (Job job : survey.jobs().all()) {
            LocalDate date = chosen == null ? survey.nightOf(job.care()) : chosen;
            if (survey.run(job, date).isPresent()
                    || (survey.jobs().hasDate(job.id(), date)
                            && survey.expects(Subject.ofJob(job.id()), job.care(), date))) {
                items.add(survey.item(job, date));
            }
        }
        return items;
    }

    /** What is unsettled on other dates, and what is still missing after a late alert. It adds to {@code seen}. */
    private List<Item> leftOver(Set<Place> seen) {
        Books books = survey.books();
        Instant forgotten = survey.now().minus(Watchman.LOOK_BACK);
        Map<Subject, Feed> feeds = Maps.uniqueIndex(survey.feeds().all(), feed -> Subject.of(feed.key()));
        Map<Place, List<Glance>> unsettled = Stream.concat(
                        books.glances().unsettled(forgotten).stream(),
                        books.glances().stale(Integer.MAX_VALUE).stream().map(survey.standing()::refresh))
                .filter(file -> feeds.containsKey(file.subject()))
                .collect(Collectors.groupingBy(file ->
                        new Place(requireNonNull(feeds.get(file.subject())).id(), file.target(), file.date())));
        List<Item> items = new ArrayList<>();
        unsettled.forEach((place, files) -> {
            if (seen.add(place)) {
                items.add(survey.item(
                        survey.feeds().byId(place.id()).orElseThrow(),
                        files.get(0).target(),
                        place.date(),
                        files));
            }
        });
        books.jobRuns().unsettled().forEach(run -> addJob(run.job(), run.date(), seen, items));
        for (Alert late : books.alerts().openLateSince(forgotten)) {
            Feed feed = feeds.get(new Subject(late.subject()));
            if (late.path() == null) {
                addJob(late.feed(), late.date(), seen, items);
            } else if (feed != null) {
                String target = late.path().split("/", -1)[2];
                if (feed.targets().containsKey(target) && seen.add(new Place(feed.id(), target, late.date()))) {
                    items.add(survey.item(feed, target, late.date(), List.of()));
                }
            }
        }
        return items;
    }

    private void addJob(String id, LocalDate date, Set<Place> seen, List<Item> items) {
        survey.jobs()
                .byId(id)
                .filter(job -> seen.add(new Place(id, null, date)))
                .ifPresent(job -> items.add(survey.item(job, date)));
    }

    private Tonight.Deadline deadline(Instant at, List<Item> items, Set<Item> atRisk) {
        int over = (int) items.stream().filter(item -> item.status().isOver()).count();
        int risky = (int) items.stream().filter(atRisk::contains).count();
        Tonight.Outlook outlook;
        if (over == items.size()) {
            outlook = Tonight.Outlook.MET;
        } else if (survey.deadlines().hasPassed(at)) {
            outlook = Tonight.Outlook.MISSED;
        } else {
            outlook = risky > 0 ? Tonight.Outlook.AT_RISK : Tonight.Outlook.ON_TRACK;
        }
        return new Tonight.Deadline(at, items.size(), over, risky, outlook);
    }
}
