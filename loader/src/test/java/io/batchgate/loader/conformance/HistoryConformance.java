package io.batchgate.loader.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.loader.spi.HistoryChange;
import io.batchgate.loader.spi.HistoryColumns;
import io.batchgate.loader.spi.Load;
import io.batchgate.validator.rows.RowSource;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Periods, deletes among a file's rows, and loads of a difference, on every database. */
public interface HistoryConformance extends WarehouseFixture {
    HistoryColumns PERIODS = new HistoryColumns("valid_from", "valid_to", LocalDate.of(9999, 12, 31), List.of("seen"));
    String NOTED = "id:varchar(8) note:text seen:integer";
    String CHANGES = NOTED + " " + Load.DELETES + ":boolean";

    @Test
    default void periodsFollowExactValuesAndCanBeTakenBack() throws Exception {
        record(0, HistoryChange.Scope.FULL, keyed(NOTED, "a|x|1", "b|null|1", "c|x|1", "d|x|1", "e|x|1"));
        record(1, HistoryChange.Scope.FULL, keyed(NOTED, "a|X|1", "b|null|2", "c|x |1", "e|x|1"));
        record(
                2,
                HistoryChange.Scope.INCREMENT,
                keyed(CHANGES, "a|null|null|true", "d|y|1|false", "e|y|1|false", "f|y|1|false"));
        record(
                2,
                HistoryChange.Scope.INCREMENT,
                keyed(CHANGES, "d|z|1|false", "e|x|2|false", "f|null|null|true", "g|null|null|true"));

        assertThat(periods())
                .containsExactly(
                        "a|x|20|21",
                        "a|X|21|22",
                        "b|null|20|31",
                        "c|x|20|21",
                        "c|x |21|31",
                        "d|x|20|21",
                        "d|z|22|31",
                        "e|x|20|31");
        warehouse().loader().change(TABLE, table -> {
            HistoryChange history = table.history(PERIODS, Map.of());
            assertThat(history.countUnknown(DAY.plusDays(1), Set.of(DAY.plusDays(1))))
                    .isEqualTo(2);
            assertThat(history.countUnknown(DAY.plusDays(3), Set.of())).isZero();
            history.rewind(DAY.plusDays(1));
            return true;
        });
        assertThat(periods()).containsExactly("a|x|20|31", "b|null|20|31", "c|x|20|31", "d|x|20|31", "e|x|20|31");
    }

    @Test
    default void aNewPeriodKeepsAColumnFromTheOneThatItEnds() throws Exception {
        record(0, HistoryChange.Scope.FULL, keyed(NOTED, "a|x|7", "b|x|8"));
        warehouse().loader().change(TABLE, table -> {
            HistoryChange history = table.history(PERIODS, Map.of());
            assertThat(history.beginsBefore(DAY)).isFalse();
            assertThat(history.beginsBefore(DAY.plusDays(1))).isTrue();
            HistoryChange keeping = history.keeping(Set.of("seen", "dropped"));
            history.record(dated(1), keyed(NOTED, "b|z|9"), HistoryChange.Scope.INCREMENT);
            keeping.record(dated(1), keyed("id:varchar(8) note:text", "b|y"), HistoryChange.Scope.SUPPLEMENT);
            return keeping.record(
                    dated(2), keyed("id:varchar(8) note:text", "a|y", "b|y", "c|y"), HistoryChange.Scope.INCREMENT);
        });

        assertThat(rows("select id, note, seen from t order by id, valid_from"))
                .containsExactly("a|x|7", "a|y|7", "b|x|8", "b|y|9", "c|y|null");
    }

    @Test
    default void aMergeDeletesAndADifferenceGivesAllRowsItsDate() throws Exception {
        warehouse().loader().change(TABLE, table -> {
            table.merge(dated(0), keyed(CHANGES, "a|x|1|false", "b|x|1|false", "c|x|1|false", "z|null|null|true"));
            table.merge(dated(1), keyed(CHANGES, "a|null|null|true"));
            assertThat(table.hasOnlyColumnsOf(dated(2), keyed(NOTED))).isTrue();
            assertThat(table.hasOnlyColumnsOf(dated(2), keyed("id:varchar(8)"))).isFalse();
            return table.insertDifference(dated(2), keyed(CHANGES, "b|y|1|false", "d|x|1|false"), 3);
        });

        assertThat(rows("select id, note, extract(day from etl_date) from t order by 1"))
                .containsExactly("b|y|22", "c|x|22", "d|x|22");
    }

    @Test
    default void aFingerprintShowsEveryChangeByHand() throws Exception {
        Optional<String> loaded = warehouse().loader().change(TABLE, table -> {
            table.insert(dated(0), keyed(NOTED, "a|x|1", "b|y|2"));
            return table.fingerprint(Map.of());
        });
        assertThat(fingerprint()).isPresent().isEqualTo(loaded);

        Set<Optional<String>> seen = new HashSet<>(Set.of(loaded));
        for (String change : List.of(
                "update t set seen = 3 - seen",
                "update t set note = 'X' where id = 'a'",
                "delete from t where id = 'b'",
                "alter table t add other text")) {
            execute(change);
            assertThat(seen.add(fingerprint())).as(change).isTrue();
        }
    }

    private Optional<String> fingerprint() throws Exception {
        return warehouse().loader().change(TABLE, table -> table.fingerprint(Map.of()));
    }

    private void record(int day, HistoryChange.Scope scope, RowSource rows) throws Exception {
        warehouse()
                .loader()
                .change(TABLE, table -> table.history(PERIODS, Map.of()).record(dated(day), rows, scope));
    }

    private List<String> periods() throws Exception {
        return rows("select id, note, extract(day from valid_from), extract(day from valid_to) from t order by 1, 3");
    }

    private static Load dated(int daysLater) {
        return new Load(
                "#" + daysLater,
                "account",
                "p" + daysLater,
                1,
                "sha",
                DAY.plusDays(daysLater),
                TABLE,
                Map.of(),
                0,
                null);
    }
}
