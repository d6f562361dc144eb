package io.batchgate.weeks.play;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** Counts of what has been played and seen, from any thread. */
public final class Tally {
    private final Map<String, Integer> events = new ConcurrentSkipListMap<>();
    private final Map<String, Integer> seen = new ConcurrentSkipListMap<>();

    void played(String kind) {
        events.merge(kind, 1, Integer::sum);
    }

    void saw(String what, int count) {
        seen.merge(what, count, Integer::sum);
    }

    public int count(String what) {
        return seen.getOrDefault(what, 0);
    }

    @Override
    public String toString() {
        return "events:\n" + lines(events) + "seen:\n" + lines(seen);
    }

    private static String lines(Map<String, Integer> counts) {
        return counts.entrySet().stream()
                .map(count -> "%9d  %s\n".formatted(count.getValue(), count.getKey()))
                .collect(Collectors.joining());
    }
}
