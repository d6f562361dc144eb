package io.batchgate.gateway.pipeline.loading;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.testing.Texts;
import io.batchgate.naming.BusinessCalendar;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Folder;
import io.batchgate.naming.Frequency;
import io.batchgate.naming.Schedule;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LoadPlanTest {
    private static final Schedule DAILY = new Schedule(Frequency.D, BusinessCalendar.EVERY_DAY);
    private static final int DAYS = 8;

    /** A table is the list of files that went into it, in order, since that decides its rows. */
    @Property(seed = "1", tries = 2000)
    void theTableEndsAsIfEachFileHadComeOnceInOrder(@ForAll long seed, @ForAll boolean upsert) {
        Random random = new Random(seed);
        Map<FilePath, String> accepted = new HashMap<>();
        Set<FilePath> withdrawn = new HashSet<>();
        Set<LocalDate> skipped = new HashSet<>();
        List<LoadPlan.Loaded> table = new ArrayList<>();
        for (int event = 0; event < 25; event++) {
            int day = 1 + random.nextInt(DAYS);
            FilePath path = path(day, !upsert || random.nextInt(5) == 0 ? Extent.ALL : Extent.ADD, 0);
            switch (random.nextInt(8)) {
                case 0 -> skipped.add(date(day));
                case 1 -> {
                    if (accepted.remove(path) != null) {
                        withdrawn.add(path);
                    }
                }
                default -> {
                    accepted.put(path, "content " + event);
                    withdrawn.remove(path);
                }
            }
            // Several things may happen before a worker looks.
            if (random.nextInt(3) == 0) {
                continue;
            }
            List<LoadPlan.Source> sources = accepted.entrySet().stream()
                    .map(file -> new LoadPlan.Source(file.getKey(), file.getValue(), null, false, true))
                    .toList();
            LoadPlan plan = LoadPlan.rebuildable(
                    new LoadPlan.Facts(sources, withdrawn, table, DAILY, skipped, Set.of()), upsert, false);
            if (plan.rebuilds()) {
                table.clear();
            }
            plan.loads().forEach(file -> table.add(new LoadPlan.Loaded(file.path(), file.sha256(), "")));

            assertThat(table).extracting(LoadPlan.Loaded::sha256).isEqualTo(model(accepted, skipped));
            assertThat(Stream.of(
                                    table.stream().map(LoadPlan.Loaded::path),
                                    plan.held().keySet().stream(),
                                    plan.skipped().keySet().stream())
                            .flatMap(Function.identity()))
                    .containsExactlyInAnyOrderElementsOf(accepted.keySet());
        }
    }

    @Test
    void theNextIncrementNeedsNoRebuildEvenWithANewLedger() {
        LoadPlan plan = upsert(DAILY, List.of(all(1), add(2)), false, add(3));
        assertThat(plan.rebuilds()).isFalse();
        assertThat(plan.loads()).containsExactly(add(3));
    }

    @Test
    void aRebuildIsHeldIfItLacksAFileOrWouldUndoOtherRows() {
        LoadPlan.Source corrected = new LoadPlan.Source(all(1).path(), "corrected", null, false, true);
        assertThat(Texts.english(upsert(DAILY, List.of(all(1), add(2)), false, corrected)
                        .held()
                        .get(corrected.path())))
                .contains("no longer has");
        assertThat(Texts.english(upsert(DAILY, List.of(all(1), add(2)), true, corrected, add(2))
                        .held()
                        .get(corrected.path())))
                .contains("would undo");
        assertThat(upsert(DAILY, List.of(all(1), add(2)), true, all(3)).loads()).containsExactly(all(3));
    }

    @Test
    void aDayThatTheCalendarLacksIsNoGap() {
        Schedule schedule = new Schedule(Frequency.D, new BusinessCalendar(false, Set.of(date(10)), Set.of(date(15))));
        LoadPlan plan = upsert(schedule, List.of(), false, all(7), add(11), add(12), add(13), add(14), add(17));
        assertThat(plan.loads()).hasSize(5);
        assertThat(Texts.english(plan.held().get(add(17).path()))).contains("20190615");
    }

    @Test
    void batchesApplyInOrder() {
        LoadPlan plan = upsert(
                DAILY,
                List.of(),
                false,
                source(path(2, Extent.ADD, 3)),
                source(path(2, Extent.ADD, 1)),
                add(2),
                add(3));
        assertThat(plan.loads()).extracting(file -> file.path().batch()).containsExactly(0, 1);
        assertThat(plan.held().values())
                .hasSize(2)
                .allMatch(why -> Texts.english(why).contains("batch 002"));
    }

    @Test
    void anAmendmentThatComesLateOrCorrectedWaitsForAPerson() {
        LoadPlan.Source corrected = new LoadPlan.Source(add(3).path(), "corrected", null, false, true);
        LoadPlan.Source released = new LoadPlan.Source(add(1).path(), "late", null, true, true);
        LoadPlan plan = LoadPlan.amending(facts(DAILY, List.of(add(3)), add(6), add(5), corrected, add(2), released));
        assertThat(plan.loads()).containsExactly(released, add(5), add(6));
        assertThat(plan.held()).containsOnlyKeys(add(2).path(), add(3).path());
    }

    private static List<String> model(Map<FilePath, String> accepted, Set<LocalDate> skipped) {
        List<String> contents = new ArrayList<>();
        int full = IntStream.rangeClosed(1, DAYS)
                .filter(day -> accepted.containsKey(path(day, Extent.ALL, 0)))
                .max()
                .orElse(0);
        if (full > 0) {
            contents.add(accepted.get(path(full, Extent.ALL, 0)));
        }
        for (int day = full + 1; day <= DAYS; day++) {
            String increment = accepted.get(path(day, Extent.ADD, 0));
            if (increment != null) {
                contents.add(increment);
            } else if (!contents.isEmpty() && !skipped.contains(date(day))) {
                break;
            }
        }
        return contents;
    }

    private static LoadPlan upsert(
            Schedule schedule, List<LoadPlan.Source> loaded, boolean hasOtherChanges, LoadPlan.Source... accepted) {
        return LoadPlan.rebuildable(facts(schedule, loaded, accepted), true, hasOtherChanges);
    }

    private static LoadPlan.Facts facts(Schedule schedule, List<LoadPlan.Source> loaded, LoadPlan.Source... accepted) {
        return new LoadPlan.Facts(
                List.of(accepted),
                Set.of(),
                loaded.stream()
                        .map(file -> new LoadPlan.Loaded(file.path(), file.sha256(), ""))
                        .toList(),
                schedule,
                Set.of(),
                Set.of());
    }

    private static LoadPlan.Source all(int day) {
        return source(path(day, Extent.ALL, 0));
    }

    private static LoadPlan.Source add(int day) {
        return source(path(day, Extent.ADD, 0));
    }

    private static LoadPlan.Source source(FilePath path) {
        return new LoadPlan.Source(path, "content", null, false, true);
    }

    private static FilePath path(int day, Extent extent, int batch) {
        return new FilePath(new Folder("CBS", date(day), "EDW"), "ACCOUNT", extent, Frequency.D, batch);
    }

    private static LocalDate date(int day) {
        return LocalDate.of(2019, 6, day);
    }
}
