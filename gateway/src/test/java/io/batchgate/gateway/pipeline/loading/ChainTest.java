package io.batchgate.gateway.pipeline.loading;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.gateway.testing.Samples;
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

class ChainTest {
    private static final Schedule DAILY = new Schedule(Frequency.D, BusinessCalendar.EVERY_DAY);
    private static final int DAYS = 8;

    @Property(seed = "1", tries = 2000)
    void everyFileIsInTheChainOrHeldOrSkipped(@ForAll long seed, @ForAll boolean upsert) {
        Random random = new Random(seed);
        Map<FilePath, TimelineFile> accepted = new HashMap<>();
        Set<LocalDate> skipped = new HashSet<>();
        for (int event = 0; event < 25; event++) {
            int day = 1 + random.nextInt(DAYS);
            TimelineFile file = file(day, !upsert || random.nextInt(5) == 0 ? Extent.ALL : Extent.ADD, 0);
            switch (random.nextInt(8)) {
                case 0 -> skipped.add(Samples.date(day));
                case 1 -> accepted.remove(file.path());
                default -> accepted.put(file.path(), file);
            }

            Chain chain = Chain.of(accepted.values(), upsert, new Chain.Gaps(DAILY, skipped, Set.of()));

            assertThat(chain.files()).isEqualTo(model(accepted, skipped));
            assertThat(Stream.of(
                                    chain.files().stream().map(TimelineFile::path),
                                    chain.held().keySet().stream(),
                                    chain.skipped().keySet().stream())
                            .flatMap(Function.identity()))
                    .containsExactlyInAnyOrderElementsOf(accepted.keySet());
        }
    }

    @Test
    void aDayThatTheCalendarLacksIsNoGap() {
        Schedule schedule = new Schedule(
                Frequency.D, new BusinessCalendar(false, Set.of(Samples.date(10)), Set.of(Samples.date(15))));

        Chain chain = upsert(schedule, file(7, Extent.ALL, 0), add(11), add(12), add(13), add(14), add(17));

        assertThat(chain.files()).hasSize(5);
        assertThat(Texts.english(chain.held().get(add(17).path()))).contains("20190615");
    }

    @Test
    void batchesApplyInOrder() {
        Chain chain = upsert(DAILY, file(2, Extent.ADD, 3), file(2, Extent.ADD, 1), add(2), add(3));

        assertThat(chain.files()).extracting(file -> file.path().batch()).containsExactly(0, 1);
        assertThat(chain.held().values())
                .hasSize(2)
                .allMatch(why -> Texts.english(why).contains("batch 002"));
    }

    private static List<TimelineFile> model(Map<FilePath, TimelineFile> accepted, Set<LocalDate> skipped) {
        List<TimelineFile> files = new ArrayList<>();
        int full = IntStream.rangeClosed(1, DAYS)
                .filter(day -> accepted.containsKey(file(day, Extent.ALL, 0).path()))
                .max()
                .orElse(0);
        if (full > 0) {
            files.add(file(full, Extent.ALL, 0));
        }
        for (int day = full + 1; day <= DAYS; day++) {
            if (accepted.containsKey(add(day).path())) {
                files.add(add(day));
            } else if (!files.isEmpty() && !skipped.contains(Samples.date(day))) {
                break;
            }
        }
        return files;
    }

    private static Chain upsert(Schedule schedule, TimelineFile... accepted) {
        return Chain.of(List.of(accepted), true, new Chain.Gaps(schedule, Set.of(), Set.of()));
    }

    private static TimelineFile add(int day) {
        return file(day, Extent.ADD, 0);
    }

    private static TimelineFile file(int day, Extent extent, int batch) {
        FilePath path =
                new FilePath(new Folder("CBS", Samples.date(day), "EDW"), "ACCOUNT", extent, Frequency.D, batch);
        return new TimelineFile(
                path, "account", new LoadRules(LoadMode.UPSERT, Map.of(), null), "content", "", 0, null);
    }
}
