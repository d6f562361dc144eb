package io.batchgate.gateway.pipeline.loading;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Folder;
import io.batchgate.naming.Frequency;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoadPlanTest {
    @Test
    void aLateFileIsFollowedByTheLaterAmendmentsOnItsOwnRowsOnly() {
        LoadPlan plan = new LoadPlan();
        plan.writes.add(file(11, LoadMode.APPEND, "001"));

        assertThat(describe(
                        plan,
                        file(12, LoadMode.DELETE, "001"),
                        file(11, LoadMode.UPDATE, "001"),
                        file(10, LoadMode.UPDATE, "001"),
                        file(12, LoadMode.UPDATE, "002")))
                .containsExactly("11 append", "11 update of new rows", "12 delete of new rows");
    }

    @Test
    void aLateUpdateIsFollowedByLaterUpdatesAndWithUnstableKeysByDeletesToo() {
        LoadPlan plan = new LoadPlan();
        plan.amendment = file(11, LoadMode.UPDATE, "001");
        TimelineFile[] later = {file(12, LoadMode.DELETE, "001"), file(13, LoadMode.UPDATE, "001")};

        assertThat(describe(plan, later)).containsExactly("11 update", "13 update");
        plan.stableKeys = false;
        assertThat(describe(plan, later)).containsExactly("11 update", "12 delete", "13 update");
    }

    private static List<String> describe(LoadPlan plan, TimelineFile... amendments) {
        return plan.operations(List.of(amendments)).stream()
                .map(each -> each.file().date().getDayOfMonth() + " "
                        + each.file().mode() + (each.onlyNewRows() ? " of new rows" : ""))
                .toList();
    }

    private static TimelineFile file(int day, LoadMode mode, String branch) {
        FilePath path = new FilePath(
                new Folder("CBS", Samples.date(day), "EDW"), mode.name() + branch, Extent.ADD, Frequency.D, 0);
        return new TimelineFile(
                path, path.description(), new LoadRules(mode, Map.of("branch", branch), null), "content", "", 0, null);
    }
}
