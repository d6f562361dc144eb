package io.batchgate.weeks.story;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Makes up feeds that may share a table. */
record FeedGenerator(Dice dice, Set<Feature> features) {
    List<Feed> feeds(Optional<Mode> secondLoad) {
        List<Feed> feeds = new ArrayList<>(feeds(writers()));
        List<Feed.Trait> traits = new ArrayList<>();
        if (features.contains(Feature.TOTALS)) {
            traits.add(Feed.Trait.WEEKLY_TOTAL);
            if (Stream.concat(feeds.stream().map(Feed::mode), secondLoad.stream())
                    .allMatch(mode -> mode == Mode.APPEND || mode == Mode.HISTORY)) {
                traits.add(Feed.Trait.RUNNING_TOTAL);
            }
        }
        if (features.contains(Feature.CHANGES_ONLY)) {
            traits.add(Feed.Trait.CHANGES_ONLY);
            Stream.of(Feed.Trait.WHERE, Feed.Trait.DROP)
                    .filter(trait -> dice.percent(40))
                    .forEach(traits::add);
        }
        feeds.set(0, feeds.get(0).with(traits));
        if (features.contains(Feature.EXISTING_TABLES)
                && Stream.of(Feature.JOBS, Feature.TOTALS, Feature.RESTORES).noneMatch(features::contains)
                && feeds.stream()
                        .allMatch(
                                feed -> feed.mode().startsOver() || feed.mode().merges())) {
            feeds.replaceAll(feed -> feed.with(List.of(Feed.Trait.EXISTING_TABLE)));
        }
        return feeds;
    }

    private List<Feed> feeds(List<Feed> writers) {
        if (writers.get(0).mode() == Mode.HISTORY) {
            return writers;
        }
        List<Feed> feeds = new ArrayList<>(writers);
        if (features.contains(Feature.UPDATE)) {
            feeds.add(update("change1", false, writers));
            if (features.contains(Feature.OTHER_KEYS) || dice.percent(20)) {
                feeds.add(update("change2", features.contains(Feature.OTHER_KEYS), writers));
            }
        }
        if (features.contains(Feature.DELETE)) {
            List<String> key = List.of(sometimes(Feature.OTHER_KEYS, 40) ? "grp" : "id");
            feeds.add(new Feed("close1", Mode.DELETE, key, key, branchAmong(writers), traits(Mode.DELETE)));
        }
        return feeds;
    }

    /** A feed with increments has no replace load. */
    Optional<Mode> secondLoad() {
        return features.contains(Feature.SECOND_LOADS)
                ? Optional.of(dice.oneOf(List.of(Mode.APPEND, Mode.UPSERT, Mode.HISTORY, Mode.HISTORY)))
                : Optional.empty();
    }

    private List<Feed> writers() {
        List<Mode> modes = Stream.of(Mode.APPEND, Mode.REPLACE, Mode.UPSERT, Mode.HISTORY)
                .filter(mode -> features.contains(Feature.valueOf(mode.name())))
                .toList();
        Mode first = modes.isEmpty() ? Mode.UPSERT : dice.oneOf(modes);
        if (features.contains(Feature.BRANCHES)) {
            List<Mode> others = modes.stream()
                    .filter(mode -> (mode == Mode.HISTORY) == (first == Mode.HISTORY))
                    .toList();
            Mode second = others.isEmpty() ? first : dice.oneOf(others);
            return List.of(writer("rows1", first, "001"), writer("rows2", second, "002"));
        }
        return first == Mode.APPEND && dice.percent(40)
                ? List.of(writer("rows1", first, ""), writer("rows2", first, ""))
                : List.of(writer("rows1", first, ""));
    }

    private Feed writer(String id, Mode mode, String branch) {
        boolean twoColumns = features.contains(Feature.KEY_EDITS) || dice.percent(15);
        List<String> key = twoColumns ? List.of("id", "cur") : List.of("id");
        List<String> columns = new ArrayList<>(List.of("id", "cur", "grp", "amount"));
        Set<Feed.Trait> traits = traits(mode);
        if (features.contains(Feature.FLAGGED_DELETES) && (mode.merges() || features.contains(Feature.SECOND_LOADS))) {
            columns.add(dice.between(0, columns.size()), Feed.FLAG);
        }
        if (features.contains(Feature.IGNORED_COLUMNS)) {
            traits.add(Feed.Trait.IGNORES);
        }
        // Until a load with delete-when is there, a row with only its key would be a bad one.
        if (sometimes(Feature.FLAGGED_DELETES, 50) && (mode.merges() || !features.contains(Feature.ADDED_LOADS))) {
            traits.add(Feed.Trait.REQUIRES_AMOUNT);
        }
        return new Feed(id, mode, columns, key, branch, traits);
    }

    private Feed update(String id, boolean byGroup, List<Feed> writers) {
        List<String> key = List.of(byGroup ? "grp" : "id");
        List<String> columns = new ArrayList<>(key);
        columns.addAll(dice.someOf(byGroup ? List.of("amount") : List.of("grp", "amount"), 2));
        if (sometimes(Feature.EXTRA_COLUMNS, 70)) {
            columns.add("note");
        }
        return new Feed(id, Mode.UPDATE, columns, key, branchAmong(writers), traits(Mode.UPDATE));
    }

    private String branchAmong(List<Feed> writers) {
        return dice.percent(70) ? dice.oneOf(writers).branch() : "";
    }

    private Set<Feed.Trait> traits(Mode mode) {
        Set<Feed.Trait> traits = new TreeSet<>();
        if (mode != Mode.REPLACE && sometimes(Feature.BATCHES, 50)) {
            traits.add(Feed.Trait.BATCHES);
        }
        if (sometimes(Feature.HELD_CORRECTIONS, 60)) {
            traits.add(Feed.Trait.HOLDS_CORRECTIONS);
        }
        if (sometimes(Feature.ALIASES, 50)) {
            traits.add(Feed.Trait.ALIAS);
        }
        if (mode.startsOver() && features.contains(Feature.JOBS)) {
            traits.add(Feed.Trait.JOB);
        }
        return traits;
    }

    private boolean sometimes(Feature feature, int percent) {
        return features.contains(feature) && dice.percent(percent);
    }
}
