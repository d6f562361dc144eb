package io.batchgate.weeks;

import com.google.common.base.Stopwatch;
import io.batchgate.weeks.model.Finding;
import io.batchgate.weeks.play.Outcome;
import io.batchgate.weeks.story.Event;
import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.Story;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shortens a story for as long as it still gives the same kind of finding: first its events, then feeds and rows. */
final class Shrinker {
    private final Function<List<Story>, List<Outcome>> play;
    private final int width;
    private final Duration limit;
    private final Stopwatch spent = Stopwatch.createStarted();
    private Outcome best;

    /** {@code play} is given up to {@code width} stories at once. */
    Shrinker(Outcome failure, Function<List<Story>, List<Outcome>> play, int width, Duration limit) {
        this.best = failure;
        this.play = play;
        this.width = width;
        this.limit = limit;
    }

    Outcome shrink() {
        Story before;
        do {
            before = best.played();
            exhaust(Shrinker::withFewerFeeds);
            for (int size = Integer.highestOneBit(best.played().events().size() / 2 + 1); size > 0; size /= 2) {
                int length = size;
                exhaust(story -> without(story.events(), length).map(story::withEvents));
            }
        } while (!best.played().equals(before));
        exhaust(Shrinker::withSimplerParts);
        return best;
    }

    /** Goes through the variants once. After a success it goes on at the same place among those of the new story. */
    private void exhaust(Function<Story, Stream<Story>> variants) {
        int at = 0;
        while (spent.elapsed().compareTo(limit) < 0) {
            List<Story> tries =
                    variants.apply(best.played()).skip(at).limit(width).toList();
            if (tries.isEmpty()) {
                return;
            }
            List<Outcome> outcomes = play.apply(tries);
            int failed = (int) outcomes.stream()
                    .takeWhile(outcome -> !kind(outcome).equals(kind(best)))
                    .count();
            at += failed;
            if (failed < outcomes.size()) {
                best = outcomes.get(failed);
            }
        }
    }

    private static Optional<Finding.Kind> kind(Outcome outcome) {
        return outcome.finding().map(Finding::kind);
    }

    private static Stream<Story> withFewerFeeds(Story story) {
        return Stream.concat(
                story.secondLoad().stream().map(mode -> story.withoutSecondLoad()),
                without(story.feeds(), 1)
                        .filter(feeds ->
                                feeds.stream().anyMatch(feed -> feed.mode().writesRows()))
                        .map(story::withFeeds));
    }

    private static Stream<Story> withSimplerParts(Story story) {
        Stream<Story> traits = changed(
                        story.feeds(),
                        feed -> feed.traits().stream()
                                .filter(trait -> trait != Feed.Trait.BATCHES && trait != Feed.Trait.EXISTING_TABLE)
                                .map(feed::without))
                .map(story::withFeeds);
        Stream<Story> rows = changed(
                        story.events(),
                        event -> event instanceof Event.Send send && send.rows().size() > 1
                                ? without(send.rows(), 1).map(fewer -> new Event.Send(send.file(), fewer))
                                : Stream.empty())
                .map(story::withEvents);
        return Stream.of(without(story.foreignRows(), 1).map(story::withForeignRows), traits, rows)
                .flatMap(Function.identity());
    }

    /** The list without each run of this length in turn. */
    private static <T> Stream<List<T>> without(List<T> list, int length) {
        return IntStream.iterate(0, from -> from < list.size(), from -> from + length)
                .mapToObj(from -> {
                    List<T> rest = new ArrayList<>(list);
                    rest.subList(from, Math.min(from + length, list.size())).clear();
                    return rest;
                });
    }

    /** The list with one element changed, in each way in turn. */
    private static <T> Stream<List<T>> changed(List<T> list, Function<T, Stream<T>> changes) {
        return IntStream.range(0, list.size())
                .boxed()
                .flatMap(at -> changes.apply(list.get(at)).map(element -> {
                    List<T> copy = new ArrayList<>(list);
                    copy.set(at, element);
                    return copy;
                }));
    }
}
