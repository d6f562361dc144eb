package io.batchgate.weeks.play;

import io.batchgate.weeks.model.Finding;
import io.batchgate.weeks.story.Story;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a week went. It ends at its first finding.
 *
 * @param played the story, less the events that were passed over or not reached
 * @param lines what happened, for people
 */
public record Outcome(Story played, List<String> lines, Optional<Finding> finding) {
    @Override
    public String toString() {
        return Stream.of(
                        Stream.of(
                                played.ownersTable()
                                        ? "the owner's table, with " + played.foreignRows()
                                        : "no table yet"),
                        played.feeds().stream().map(feed -> "feed " + feed),
                        played.secondLoad().stream().map(mode -> "second load: " + mode),
                        lines.stream(),
                        finding.stream().map(found -> "=> " + found))
                .flatMap(Function.identity())
                .collect(Collectors.joining("\n    ", "    ", "\n"));
    }
}
