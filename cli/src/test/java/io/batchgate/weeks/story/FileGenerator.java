package io.batchgate.weeks.story;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Makes up a week's files. They draw on few keys, so that they keep meeting each other's rows. */
final class FileGenerator {

    static final List<String> IDS = List.of("a", "b", "c", "d", "e");
    private static final List<String> GROUPS = List.of("g1", "g2", "g3");

    private final Dice dice;
    private final Set<Feature> features;

    /** By feed and id, the rows that it has had, newest first. */
    private final Map<List<String>, List<Row>> recent = new HashMap<>();

    private final List<String> amendedIds = new ArrayList<>(IDS);

    /** No two amounts or notes are the same, so a wrong value shows which file it came from. */
    private int serial;

    FileGenerator(Dice dice, Set<Feature> features) {
        this.dice = dice;
        this.features = features;
        if (features.contains(Feature.FOREIGN_ROWS)) {
            amendedIds.addAll(Story.FOREIGN_IDS);
        }
    }

    List<FileId> filesOf(Feed feed, int day) {
        int percentOfDays = switch (feed.mode()) {
            case UPSERT, HISTORY -> 88;
            case APPEND, REPLACE -> 55;
            case UPDATE, DELETE -> 35;
        };
        List<FileId> files = new ArrayList<>();
        if (!dice.percent(percentOfDays)) {
            return files;
        }
        int percentFull = day == Story.FIRST_DAY || features.contains(Feature.FULL_FILES) ? 80 : 15;
        boolean onlyFull = feed.mode() == Mode.REPLACE || feed.has(Feed.Trait.CHANGES_ONLY);
        boolean all = onlyFull || (feed.mode().writesRows() && dice.percent(percentFull));
        if (all) {
            files.add(new FileId(feed.id(), day, true, 0));
        }
        if (!all || (!onlyFull && dice.percent(10))) {
            boolean numbered = feed.has(Feed.Trait.BATCHES);
            IntStream.rangeClosed(numbered ? 1 : 0, numbered ? dice.between(1, 2) : 0)
                    .forEach(batch -> files.add(new FileId(feed.id(), day, false, batch)));
        }
        return files;
    }

    List<Row> rows(Feed feed, FileId file) {
        List<Row> rows = feed.mode().writesRows() && features.contains(Feature.SMALL_CHANGES)
                ? similarRows(feed, file.all())
                : newRows(feed);
        return rows.stream()
                .map(row -> feed.columns().contains(Feed.FLAG) ? flag(feed, row, file.all()) : row)
                .toList();
    }

    private Row flag(Feed feed, Row row, boolean all) {
        if (!dice.percent(all ? 8 : 25)) {
            return row.with(Feed.FLAG, dice.percent(95) ? "U" : "");
        }
        boolean keyOnly = feed.hasDeleteFlag() && dice.percent(70);
        return (keyOnly ? Row.EMPTY.with(feed.key(), row) : row).with(Feed.FLAG, "D");
    }

    private List<Row> similarRows(Feed feed, boolean all) {
        List<String> ids = new ArrayList<>(all ? IDS : dice.someOf(IDS, 4));
        if (all && dice.percent(30)) {
            ids.remove(dice.oneOf(IDS));
        }
        return ids.stream().map(id -> similarRow(feed, id, all ? 18 : 70)).toList();
    }

    private Row similarRow(Feed feed, String id, int percentChanged) {
        List<Row> rows = recent.computeIfAbsent(List.of(feed.id(), id), key -> new ArrayList<>());
        Row fresh = row(feed).with("id", id);
        if (rows.isEmpty()) {
            rows.add(0, fresh);
        } else if (dice.percent(percentChanged)) {
            rows.add(
                    0,
                    rows.size() > 1 && dice.percent(35)
                            ? rows.get(1)
                            : rows.get(0).with(dice.someOf(List.of("cur", "grp", "amount"), 2), fresh));
        }
        return rows.get(0);
    }

    private List<Row> newRows(Feed feed) {
        String first = feed.key().get(0);
        List<String> keys = first.equals("grp") ? GROUPS : feed.mode().writesRows() ? IDS : amendedIds;
        return dice.someOf(keys, feed.mode() == Mode.DELETE ? 2 : 4).stream()
                .map(key -> row(feed).with(first, key))
                .toList();
    }

    Row row(Feed feed) {
        serial++;
        Row full = Row.EMPTY
                .with("cur", dice.oneOf(List.of("CNY", "USD")))
                .with("grp", dice.percent(10) ? "" : dice.oneOf(GROUPS))
                .with("amount", serial + ".25")
                .with("note", "n" + serial);
        return Row.EMPTY.with(feed.columns(), full);
    }
}
