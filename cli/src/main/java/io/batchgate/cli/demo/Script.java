package io.batchgate.cli.demo;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Feeds;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/** The bank's routine of every night, with the exceptions and additions that it has been told. */
final class Script {
    private static final int LATEST_START_SECONDS = 40 * 60;

    private final Feeds feeds;
    private final ZoneId zone;
    private final LocalDate first;
    private final LocalDate tonight;
    private final List<Cue> added = new ArrayList<>();
    private final Map<Slot, Twist> twists = new HashMap<>();
    private final Set<Slot> withoutData = new HashSet<>();
    private final Set<Slot> withoutControl = new HashSet<>();

    /** A feed's file of one business date. */
    record Slot(String feed, LocalDate date) {}

    /** Takes the first and the last business date. */
    Script(Feeds feeds, ZoneId zone, LocalDate first, LocalDate tonight) {
        this.feeds = feeds;
        this.zone = zone;
        this.first = first;
        this.tonight = tonight;
    }

    /** A time in the night after this business date. */
    Instant night(LocalDate date, LocalTime time) {
        return date.plusDays(1).atTime(time).atZone(zone).toInstant();
    }

    void twist(Slot slot, Twist twist) {
        twists.put(slot, twist);
    }

    void withhold(Slot slot) {
        withoutData.add(slot);
    }

    void withholdControl(Slot slot) {
        withoutControl.add(slot);
    }

    /** Adds an upload outside the routine, with its control file. */
    void drop(Instant at, Slot slot, Twist twist) {
        add(at, stage -> {
            stage.sendData(slot, file(slot, twist));
            stage.sendControl(slot);
        });
    }

    void add(Instant at, Cue.Action action) {
        added.add(new Cue(at, action));
    }

    /** In order of time. */
    List<Cue> cues() {
        List<Cue> cues = new ArrayList<>(added);
        SplittableRandom random = new SplittableRandom(1);
        for (LocalDate date : first.datesUntil(tonight.plusDays(1)).toList()) {
            for (Run run : Run.values()) {
                cues.addAll(routine(run, date, random));
            }
        }
        cues.sort(Comparator.comparing(Cue::at));
        return cues;
    }

    private List<Cue> routine(Run run, LocalDate date, SplittableRandom random) {
        List<Slot> slots = run.exports().stream()
                .map(export -> new Slot(export.feed(), date))
                .filter(slot -> feed(slot).schedule().has(date) && !withoutData.contains(slot))
                .toList();
        List<Cue> cues = new ArrayList<>();
        // Most runs start soon after their time, and a few much later.
        Instant at = night(date, run.earliest())
                .plusSeconds((long) (LATEST_START_SECONDS * Math.pow(random.nextDouble(), 2)));
        for (Slot slot : slots) {
            at = at.plusSeconds(random.nextInt(15, 100));
            cues.add(new Cue(at, stage -> stage.sendData(slot, file(slot, twists.getOrDefault(slot, Twist.NONE)))));
        }
        for (Slot slot : slots) {
            if (!withoutControl.contains(slot)) {
                cues.add(new Cue(at, stage -> stage.sendControl(slot)));
            }
        }
        return cues;
    }

    private MadeUpFile file(Slot slot, Twist twist) {
        return new MadeUpFile(feed(slot), slot.date(), first, twist);
    }

    private Feed feed(Slot slot) {
        return feeds.byId(slot.feed()).orElseThrow();
    }
}
