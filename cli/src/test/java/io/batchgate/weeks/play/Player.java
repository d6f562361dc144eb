package io.batchgate.weeks.play;

import com.google.common.base.Throwables;
import io.batchgate.weeks.model.Finding;
import io.batchgate.weeks.story.Event;
import io.batchgate.weeks.story.Story;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.file.PathUtils;

/**
 * Plays stories, each through a new gateway on empty databases. It is safe for several threads.
 *
 * @param ignored findings that do not end a week
 */
public record Player(Server server, Set<Finding.Kind> ignored) {
    public Outcome play(Story story, Tally tally) throws IOException {
        List<Event> played = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        Optional<Finding> finding = Optional.empty();
        boolean outages = story.events().contains(new Event.OutageBegins());
        boolean copies = story.events().contains(new Event.CopyTable());
        Path folder = Files.createTempDirectory("batchgate-week-");
        try (Site first = server.open(folder, "first", outages);
                Site second = copies ? server.open(folder, "second", outages) : null;
                Week week = new Week(
                        story,
                        folder,
                        copies ? Map.of("first", first, "second", second) : Map.of("first", first),
                        ignored,
                        tally,
                        lines)) {
            week.begin();
            for (Event event : story.events()) {
                int before = lines.size();
                played.add(event);
                week.play(event);
                if (story.calm()) {
                    week.play(new Event.Compare());
                }
                if (lines.size() == before) {
                    played.remove(played.size() - 1);
                }
            }
            week.end();
        } catch (Referee.FindingException e) {
            finding = Optional.of(e.finding);
        } catch (Exception e) {
            String trace = Throwables.getStackTraceAsString(e).lines().limit(8).collect(Collectors.joining("\n"));
            finding = Optional.of(new Finding(Finding.Kind.ERROR, trace));
        } finally {
            PathUtils.deleteDirectory(folder);
        }
        return new Outcome(story.withEvents(played), lines, finding);
    }
}
