package io.batchgate.weeks.story;

import java.util.EnumSet;
import java.util.Set;

/** Something that a week may have. Each week takes only some, so that rare pairs meet with little else in the way. */
public enum Feature {
    APPEND(60),
    REPLACE(35),
    UPSERT(70),
    HISTORY(70),
    UPDATE(65),
    DELETE(55),
    BRANCHES(40),
    /** Update and delete feeds whose key is a column that other files change. */
    OTHER_KEYS(40),
    /** Update feeds with a column that the other feeds lack. */
    EXTRA_COLUMNS(35),
    BATCHES(20),
    LATE_FILES(80),
    CORRECTIONS(80),
    HELD_CORRECTIONS(15),
    REPEATS(30),
    BAD_FILES(20),
    WITHDRAWALS(60),
    SKIPS(50),
    RERUNS(40),
    RELEASES(50),
    PAUSES(20),
    OUTAGES(25),
    RESTARTS(15),
    FOREIGN_ROWS(10),
    FOREIGN_VALUES(12),
    MODE_EDITS(8),
    KEY_EDITS(8),
    CONSTANT_EDITS(8),
    WIDENING(10),
    RENAMES(15),
    COPIES(15),
    ALIASES(15),
    JOBS(20),
    RESTORES(8),
    /** Things become quiet after each event, so that only an outage lets loads race. */
    CALM(10),
    REJECTS(60),
    UNSKIPS(30),
    EMPTY_CORRECTIONS(20),
    IGNORED_COLUMNS(40),
    FLAGGED_DELETES(35),
    SECOND_LOADS(30),
    /** The second load is added while the feed runs. */
    ADDED_LOADS(35),
    /** Most rows are like the key's last one, or the one before. */
    SMALL_CHANGES(50),
    /** Most days have a full file. */
    FULL_FILES(25),
    HAND_CHANGES(25),
    /** A weekly job and, where the table keeps all dates, a job that runs in order. */
    TOTALS(15),
    CHANGES_ONLY(15),
    /** Only where every feed owns its rows, and there are no jobs, edits or restores. */
    EXISTING_TABLES(30);

    private final int percentOfWeeks;

    Feature(int percentOfWeeks) {
        this.percentOfWeeks = percentOfWeeks;
    }

    static Set<Feature> draw(Dice dice) {
        Set<Feature> drawn = EnumSet.allOf(Feature.class);
        drawn.removeIf(feature -> !dice.percent(feature.percentOfWeeks));
        return drawn;
    }
}
