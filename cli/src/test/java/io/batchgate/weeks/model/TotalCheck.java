package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Event;
import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Story;
import io.batchgate.weeks.story.TableId;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks the jobs that add up several days. It runs once the table has been found to be the model's. */
record TotalCheck(Story story, Facts facts, Observation seen) {
    List<Finding> check() {
        List<Finding> findings = new ArrayList<>();
        if (facts.restored) {
            return findings;
        }
        for (Observation.Total total : seen.totals()) {
            String expected = sumUpTo(total.day()).toPlainString();
            if (total.job() == Feed.Trait.RUNNING_TOTAL
                    && !allDays(total.day() - 1, (feed, day) -> !isTakenBack(feed, day))) {
                // Later dates stay done until that date has run again.
                continue;
            }
            if (!allDays(
                    total.day(),
                    (feed, day) ->
                            facts.isSkipped(feed, day) || filesOf(feed, day).anyMatch(FileHistory::isAccepted))) {
                findings.add(new Finding(Finding.Kind.WRONG_JOB_STATE, total + " is done, but lacks a date"));
            } else if (!total.amount().equals(expected) && !facts.hasBeenChangedByHand) {
                findings.add(new Finding(Finding.Kind.WRONG_TOTAL, total + " should be " + expected));
            }
        }
        boolean due = facts.paused.isEmpty()
                && story.events().stream().noneMatch(Event.SendBad.class::isInstance)
                && allDays(Story.LAST_DAY, this::isComplete);
        Stream.of(Feed.Trait.WEEKLY_TOTAL, Feed.Trait.RUNNING_TOTAL)
                .filter(job -> due && story.has(job))
                .filter(job ->
                        seen.totals().stream().noneMatch(total -> total.job() == job && total.day() == Story.LAST_DAY))
                .forEach(job -> findings.add(new Finding(Finding.Kind.WRONG_JOB_STATE, job + " is not done")));
        return findings;
    }

    private BigDecimal sumUpTo(int day) {
        return seen.rows(TableId.MAIN).stream()
                .filter(row ->
                        !row.get("amount").isEmpty() && !row.get("etl_date").isEmpty())
                .filter(row -> !LocalDate.parse(row.get("etl_date")).isAfter(FileId.date(day)))
                .map(row -> new BigDecimal(row.get("amount")))
                .reduce(new BigDecimal("0.00"), BigDecimal::add);
    }

    private boolean isTakenBack(String feed, int day) {
        return !isComplete(feed, day)
                && (facts.wasEverSkipped(feed, day)
                        || filesOf(feed, day).findAny().isPresent());
    }

    private boolean isComplete(String feed, int day) {
        List<FileHistory> files = filesOf(feed, day).toList();
        long batches = files.stream().filter(file -> file.id.batch() > 0).count();
        return files.stream().allMatch(file -> seen.isOver(file.id))
                && (facts.isSkipped(feed, day)
                        || (!files.isEmpty()
                                && files.stream().allMatch(file -> file.isAccepted() && file.id.batch() <= batches)));
    }

    private boolean allDays(int last, BiPredicate<String, Integer> test) {
        return facts.feeds.keySet().stream()
                .allMatch(feed -> IntStream.rangeClosed(Story.FIRST_DAY, last).allMatch(day -> test.test(feed, day)));
    }

    private Stream<FileHistory> filesOf(String feed, int day) {
        return facts.filesOf(feed).stream().filter(file -> file.id.day() == day);
    }
}
