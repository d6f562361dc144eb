package io.batchgate.gateway.pipeline.loading;

import io.batchgate.message.Message;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Parts;
import io.batchgate.naming.Schedule;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table that follows a feed in date order has to become. It is a pure function of the files, and of what the
 * table already has.
 *
 * @param rebuilds whether the table is emptied first
 * @param loads the files to apply now, in order
 * @param held why each of these cannot be in the table yet
 * @param skipped why each of these is not needed
 */
record LoadPlan(boolean rebuilds, List<Source> loads, Map<FilePath, Message> held, Map<FilePath, Message> skipped) {
    private static final Comparator<FilePath> IN_ORDER = Comparator.comparing(
                    (FilePath path) -> path.folder().date())
            .thenComparing(FilePath::extent)
            .thenComparing(FilePath::batch);

    /**
     * One content of one path.
     *
     * @param replay if set, the table counts as having the file only if it was loaded under this attempt id
     * @param released whether a person has said that it is to go in whatever the plan would hold it for
     * @param stored whether the gateway has its bytes
     */
    record Source(FilePath path, String sha256, @Nullable String replay, boolean released, boolean stored) {
        LocalDate date() {
            return path.folder().date();
        }

        boolean isIn(Loaded loaded) {
            return path.equals(loaded.path())
                    && sha256.equals(loaded.sha256())
                    && (replay == null || replay.equals(loaded.attemptId()));
        }
    }

    /** A file that the table has. */
    record Loaded(FilePath path, String sha256, String attemptId) {}

    /**
     * What is known.
     *
     * @param accepted the files that belong in the table, or did
     * @param withdrawn the paths that have been taken back
     * @param loaded this feed's files in the table, in the order in which they went in
     * @param pastGaps the paths that a person has ever let in, so that no gap before them counts
     */
    record Facts(
            List<Source> accepted,
            Set<FilePath> withdrawn,
            List<Loaded> loaded,
            Schedule schedule,
            Set<LocalDate> skippedDates,
            Set<FilePath> pastGaps) {}

    /**
     * For {@code replace} and {@code upsert}: the newest full file, then the later increments up to the first gap.
     *
     * @param hasOtherChanges whether the table has anything that these files did not put there
     */
    static LoadPlan rebuildable(Facts facts, boolean takesIncrements, boolean hasOtherChanges) {
        // What the table has and the ledger does not, as after a restore, can be built on but not replayed.
        Map<FilePath, Source> known = new TreeMap<>(IN_ORDER);
        facts.loaded().stream()
                .filter(each -> !facts.withdrawn().contains(each.path()))
                .forEach(each -> known.put(each.path(), new Source(each.path(), each.sha256(), null, false, false)));
        facts.accepted().forEach(each -> known.put(each.path(), each));

        Map<FilePath, Message> held = new HashMap<>();
        Map<FilePath, Message> skipped = new HashMap<>();
        List<Source> chain = chain(List.copyOf(known.values()), facts, takesIncrements, held, skipped);
        int kept = 0;
        while (kept < Math.min(chain.size(), facts.loaded().size())
                && chain.get(kept).isIn(facts.loaded().get(kept))) {
            kept++;
        }
        boolean startsAnew =
                kept == 0 && !chain.isEmpty() && chain.get(0).path().extent() == Extent.ALL;
        if (kept == facts.loaded().size()
                && !startsAnew
                && chain.stream().skip(kept).allMatch(Source::stored)) {
            return new LoadPlan(false, chain.subList(kept, chain.size()), held, skipped);
        }
        Optional<Message> obstacle = obstacle(chain, facts, startsAnew, hasOtherChanges);
        if (obstacle.isEmpty()) {
            return new LoadPlan(true, chain, held, skipped);
        }
        chain.stream()
                .filter(each -> facts.loaded().stream().noneMatch(each::isIn))
                .forEach(each -> held.put(each.path(), obstacle.get()));
        facts.loaded().stream()
                .map(Loaded::path)
                .filter(facts.withdrawn()::contains)
                .forEach(path -> held.put(path, obstacle.get()));
        return new LoadPlan(false, List.of(), held, skipped);
    }

    /** For {@code update} and {@code delete}, whose work cannot be undone: whatever is new, in date order. */
    static LoadPlan amending(Facts facts) {
        Map<FilePath, Loaded> loaded =
                facts.loaded().stream().collect(Collectors.toMap(Loaded::path, Function.identity()));
        Optional<FilePath> newest = loaded.keySet().stream().max(IN_ORDER);
        List<Source> loads = new ArrayList<>();
        Map<FilePath, Message> held = new HashMap<>();
        for (Source file : facts.accepted().stream()
                .sorted(Comparator.comparing(Source::path, IN_ORDER))
                .toList()) {
            Loaded earlier = loaded.get(file.path());
            if (earlier != null && file.isIn(earlier)) {
                continue;
            }
            if (!file.released() && earlier != null && !earlier.sha256().equals(file.sha256())) {
                held.put(file.path(), Message.of("pipeline.amendment-applied"));
            } else if (!file.released()
                    && newest.filter(last -> IN_ORDER.compare(last, file.path()) > 0)
                            .isPresent()) {
                held.put(
                        file.path(),
                        Message.of("pipeline.later-applied", newest.get().fileName()));
            } else {
                loads.add(file);
            }
        }
        return new LoadPlan(false, loads, held, Map.of());
    }

    private static List<Source> chain(
            List<Source> files,
            Facts facts,
            boolean takesIncrements,
            Map<FilePath, Message> held,
            Map<FilePath, Message> skipped) {
        Optional<Source> full = files.stream()
                .filter(each -> each.path().extent() == Extent.ALL)
                .reduce((older, newer) -> newer);
        List<Source> chain = new ArrayList<>(full.stream().toList());
        Message gap = null;
        for (Source file : files) {
            if (full.equals(Optional.of(file))) {
                continue;
            }
            if (!takesIncrements
                    || full.filter(newest -> !file.date().isAfter(newest.date()))
                            .isPresent()) {
                skipped.put(
                        file.path(),
                        full.map(newest -> Message.of(
                                        "pipeline.table-follows", newest.path().fileName()))
                                .orElse(Message.of("pipeline.only-full-files")));
                continue;
            }
            if (gap == null && facts.pastGaps().stream().allMatch(path -> IN_ORDER.compare(path, file.path()) < 0)) {
                gap = missingBefore(file, chain.isEmpty() ? null : chain.get(chain.size() - 1), facts);
            }
            if (gap == null) {
                chain.add(file);
            } else {
                held.put(file.path(), gap);
            }
        }
        return chain;
    }

    private static @Nullable Message missingBefore(Source file, @Nullable Source previous, Facts facts) {
        if (previous != null) {
            for (LocalDate date = facts.schedule().after(previous.date());
                    date.isBefore(file.date());
                    date = facts.schedule().after(date)) {
                if (!facts.skippedDates().contains(date)) {
                    return Message.of("pipeline.awaits-date", Parts.format(date));
                }
            }
        }
        int nextBatch = previous != null && previous.date().equals(file.date())
                ? previous.path().batch() + 1
                : 1;
        return file.path().batch() > nextBatch && !facts.skippedDates().contains(file.date())
                ? Message.of(
                        "pipeline.awaits-batch",
                        String.format(Locale.ROOT, "%03d", nextBatch),
                        Parts.format(file.date()))
                : null;
    }

    /** Why emptying the table and loading the chain would lose something. */
    private static Optional<Message> obstacle(
            List<Source> chain, Facts facts, boolean startsAnew, boolean hasOtherChanges) {
        Set<FilePath> available = facts.accepted().stream()
                .filter(Source::stored)
                .map(Source::path)
                .collect(Collectors.toSet());

        LocalDate covered = startsAnew ? chain.get(0).date() : LocalDate.MIN;
        Optional<FilePath> lacking = Stream.concat(
                        chain.stream().map(Source::path),
                        facts.loaded().stream()
                                .map(Loaded::path)
                                .filter(path -> path.folder().date().isAfter(covered)))
                .filter(path -> !available.contains(path) && !facts.withdrawn().contains(path))
                .findFirst();
        if (lacking.isPresent()) {
            return Optional.of(
                    Message.of("pipeline.rebuild-lacks-file", lacking.get().fileName()));
        }
        // A full file that is newer than all else in the table is meant to take its place.
        boolean supersedes = startsAnew
                && facts.loaded().stream()
                        .allMatch(each ->
                                IN_ORDER.compare(each.path(), chain.get(0).path()) < 0);
        boolean released = facts.accepted().stream()
                .anyMatch(each -> each.released() && facts.loaded().stream().noneMatch(each::isIn));
        return supersedes || released || !hasOtherChanges
                ? Optional.empty()
                : Optional.of(Message.of("pipeline.rebuild-loses-rows"));
    }
}
