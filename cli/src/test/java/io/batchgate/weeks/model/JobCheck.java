package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Mode;
import java.util.List;

/** Checks that each run of a job saw its feed's rows as of its own date. */
record JobCheck(Facts facts) {
    List<Finding> check(List<Observation.Reading> readings) {
        return readings.stream()
                .filter(reading -> reading.newestDay() > reading.day()
                        || (reading.newestDay() < reading.day() && mustSeeOwnRows(reading)))
                .map(reading -> new Finding(
                        Finding.Kind.JOB_SAW_OTHER_DATE,
                        "the job after %s for day %d saw day %d"
                                .formatted(reading.feed(), reading.day(), reading.newestDay())))
                .toList();
    }

    private boolean mustSeeOwnRows(Observation.Reading reading) {
        return !facts.restored
                && !facts.wasEverSkipped(reading.feed(), reading.day())
                && facts.feeds.values().stream().noneMatch(feed -> feed.mode() == Mode.DELETE || feed.hasDeleteFlag())
                && facts.filesOf(reading.feed()).stream().noneMatch(file -> file.everWithdrawn);
    }
}
