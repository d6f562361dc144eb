package io.batchgate.weeks.story;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes up a week's files. They draw on few keys, so that they keep meeting each other's rows. */
final class FileGenerator {
    static final int FIRST_DAY = 10;
    static final int LAST_DAY = Story.DAY_AFTER - 1;
    static final List<String> IDS = List.of("a", "b", "c", "d", "e");
    private static final List<String> GROUPS = List.of("g1", "g2", "g3");

    private final Dice dice;
    private final List<String> amendedIds = new ArrayList<>(IDS);

    /** No two amounts or notes are the same, so a wrong value shows which file it came from. */
    private int serial;

    FileGenerator(Dice dice, boolean foreignRows) {
        this.dice = dice;
        if (foreignRows) {
            amendedIds.addAll(Story.FOREIGN_IDS);
        }
    }

    List<FileId> filesOf(Feed feed, int day) {
        int percentOfDays = switch (feed.mode()) {
            case UPSERT -> 88;
            case APPEND, REPLACE -> 55;
            case UPDATE, DELETE -> 35;
        };
        List<FileId> files = new ArrayList<>();
        if (!dice.percent(percentOfDays)) {
            return files;
        }
        boolean all =
                feed.mode() == Mode.REPLACE || (feed.mode().writesRows() && dice.percent(day == FIRST_DAY ? 80 : 15));
        if (all) {
            files.add(new FileId(feed.id(), day, true, 0));
        }
        if (!all || (feed.mode() != Mode.REPLACE && dice.percent(10))) {
            boolean numbered = feed.has(Feed.Trait.BATCHES);
            IntStream.rangeClosed(numbered ? 1 : 0, numbered ? dice.between(1, 2) : 0)
                    .forEach(batch -> files.add(new FileId(feed.id(), day, false, batch)));
        }
        return files;
    }

    List<Row> rows(Feed feed) {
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
