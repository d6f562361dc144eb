package io.batchgate.loader.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.loader.spi.AuditColumns;
import io.batchgate.loader.spi.CheckFinding;
import io.batchgate.loader.spi.Database;
import io.batchgate.loader.spi.HistoryChange;
import io.batchgate.loader.spi.HistoryColumns;
import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.PlannedLoad;
import io.batchgate.loader.spi.RowFilter;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.TableLoader;
import io.batchgate.loader.spi.TableOptions;
import io.batchgate.loader.spi.Warehouse;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that others have made, with their own columns for dates and constants, and the check that compares them by day. */
public interface ExistingTableConformance extends WarehouseFixture {
    TableOptions DATED = new TableOptions(new AuditColumns("data_dt", null), Map.of());
    TableOptions BARE = new TableOptions(new AuditColumns(null, null), Map.of());

    /** DuckDB takes {@code char(n)} as plain text. */
    default boolean padsChar() {
        return !database().isEmbedded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"date", "char(8)", "varchar(12)", "integer", "decimal(8,0)"})
    default void aTablesOwnDateColumnFindsTheRowsOfADate(String type) throws Exception {
        execute("create table t (data_dt " + type
                + " not null, id char(8), balance decimal(18,2), primary key (data_dt, id))");
        TableLoader loader = warehouse().loader().with(DATED);

        assertThat(loader.append(on(0, Map.of()), accounts("x|1", "y|1"), () -> true))
                .isPresent();
        assertThat(loader.append(load("t", "other", 1), accounts("z|1"), () -> true))
                .isEmpty();
        loader.change(TABLE, table -> {
            table.append(on(2, Map.of()), accounts("x|2"));
            assertThat(table.update(on(1, Map.of()), keyed(ACCOUNT, "x|5"), EVERY_ROW)
                            .rowsByDate())
                    .isEqualTo(Map.of(DAY, 1L));
            assertThat(table.delete(
                                    on(3, Map.of()),
                                    keyed(ACCOUNT, "y|0"),
                                    new TableChange.Reach(true, missing -> missing))
                            .rowsByDate())
                    .isEmpty();
            assertThat(table.countByDate(RowFilter.having(Map.of()))).isEqualTo(Map.of(DAY, 2L, DAY.plusDays(2), 1L));
            return table.remove(new RowFilter(Map.of(), DAY.plusDays(2), null), 1);
        });

        assertThat(rows("select data_dt, rtrim(id), balance from t order by 2"))
                .map(row -> row.replace("-", ""))
                .containsExactly("20190620|x|5.00", "20190620|y|1.00");
    }

    @Test
    default void datesInAnotherSpellingAreRefused() throws Exception {
        execute("create table t (data_dt varchar(10), id varchar(8), balance decimal(18,2))");
        execute("insert into t values ('2019-06-20', 'x', 1)");

        assertThat(permanentFailure(
                        () -> warehouse().loader().with(DATED).append(on(0, Map.of()), accounts("x|1"), () -> true)))
                .contains("yyyyMMdd", "ALTER TABLE");
    }

    @Test
    default void constantsTakeTheTypesOfTheirColumns() throws Exception {
        execute(
                "create table t (id varchar(8), balance decimal(18,2), org smallint, rate decimal(30,2), opened date, live boolean, code char(6))");
        Map<String, String> constants = Map.of(
                "org",
                "007",
                "rate",
                "12345678901234567890.50",
                "opened",
                "20190101",
                "live",
                "true",
                "code",
                "a\t\\'");
        Map<String, String> respelled = Map.of(
                "org", "7", "rate", "12345678901234567890.5", "opened", "2019-01-01", "live", "1", "code", "a\t\\'");
        TableLoader loader = warehouse().loader().with(BARE);

        loader.change(TABLE, table -> {
            table.insert(on(0, constants), keyed(ACCOUNT, "x|1"));
            table.merge(on(1, respelled), keyed(ACCOUNT, "x|2", "y|2"));
            assertThat(table.count(RowFilter.having(constants))).isEqualTo(Map.of(TableChange.NO_LOAD, 2L));
            return table.insertDifference(
                    on(2, constants), keyed(ACCOUNT + " " + Load.DELETES + ":boolean", "y|null|true"), 1);
        });

        assertThat(rows("select id, balance, org, rate, opened, rtrim(code) from t where live"))
                .containsExactly("x|2.00|7|12345678901234567890.50|2019-01-01|a\t\\'");
        Map.of("org", "40000", "rate", "0.125", "opened", "20190230", "live", "7")
                .forEach((column, value) -> assertThat(permanentFailure(() -> loader.change(
                                TABLE, table -> table.insert(on(3, Map.of(column, value)), accounts("z|1")))))
                        .contains("cannot hold the constant \"" + value));
        TableLoader shared = loader.with(new TableOptions(BARE.audit(), Map.of("org", Set.of("007", "7"))));
        assertThat(permanentFailure(() ->
                        shared.change(TABLE, table -> table.insert(on(3, Map.of("org", "7")), accounts("z|1")))))
                .contains("007, 7", "one value");
    }

    @Test
    default void paddingMakesNoPeriodAndJoinsNoKeys() throws Exception {
        execute(
                "create table t (id char(8), note char(4), start_dt char(8), end_dt integer, primary key (id, start_dt))");
        HistoryColumns periods = new HistoryColumns("start_dt", "end_dt", LocalDate.of(9999, 12, 31), List.of());
        String columns = "id:varchar(8) note:varchar(4)";
        TableLoader loader = warehouse().loader().with(BARE);

        loader.change(TABLE, table -> {
            HistoryChange history = table.history(periods, Map.of());
            history.record(on(0, Map.of()), keyed(columns, "a|x", "b|", "c|x"), HistoryChange.Scope.FULL);
            history.record(on(1, Map.of()), keyed(columns, "a|x", "b|", "c|y"), HistoryChange.Scope.FULL);
            history.record(on(2, Map.of()), keyed(columns, "a|z", "b|"), HistoryChange.Scope.INCREMENT);
            assertThat(history.countUnknown(DAY, Set.of(DAY, DAY.plusDays(1)))).isEqualTo(2);
            history.rewind(DAY.plusDays(2));
            return true;
        });

        assertThat(rows("select rtrim(id), rtrim(note), start_dt, end_dt from t order by 1, 3"))
                .containsExactly(
                        "a|x|20190620|99991231",
                        "b||20190620|99991231",
                        "c|x|20190620|20190621",
                        "c|y|20190621|99991231");
        if (padsChar()) {
            assertThat(permanentFailure(() -> loader.change(
                            TABLE, table -> table.delete(on(3, Map.of()), keyed(columns, "a |x"), EVERY_ROW))))
                    .contains("column id ends with a space");
            loader.change(
                    TABLE,
                    table -> table.history(periods, Map.of())
                            .record(on(3, Map.of()), keyed(columns, "a|x  ", "c|z "), HistoryChange.Scope.INCREMENT));
            assertThat(rows("select rtrim(id), rtrim(note) from t where start_dt = '20190623'"))
                    .containsExactly("c|z");
        }
    }

    @Test
    default void aCreatedTableHasTheColumnsThatTheSettingsName() throws Exception {
        warehouse()
                .loader()
                .with(new TableOptions(new AuditColumns(null, "batch_no"), Map.of()))
                .append(on(0, Map.of("org", "7")), accounts("x|1"), () -> true);

        assertThat(query("select * from t").get(0)).isEqualTo(List.of("id", "balance", "org", "batch_no"));
        assertThat(rows("select * from t")).containsExactly("x|1.00|7|1");
    }

    @Test
    default void theCheckChangesNothingAndItsStatementsFixTheTable() throws Exception {
        TableLoader loader = warehouse().loader().with(DATED);
        assertThat(differences(loader, PlannedLoad.Kind.MERGE)).isEmpty();
        assertThat(differences(loader, PlannedLoad.Kind.UPDATE))
                .singleElement()
                .asString()
                .contains("does not exist");
        try (Stream<Path> files = Files.walk(folder())) {
            assertThat(files.filter(Files::isRegularFile)).isEmpty();
        }
        execute(
                "create table t (id varchar(8), balance decimal(18,1), org integer, teller varchar(8) not null, state integer not null default 0)");

        assertThat(differences(loader, PlannedLoad.Kind.MERGE))
                .hasSize(4)
                .asString()
                .contains("balance", "data_dt", "constant \"HQ\"", "teller is NOT NULL");
        assertThat(rows("select table_name from information_schema.tables where table_name like 'etl%'"))
                .isEmpty();

        fix(loader);
        assertThat(differences(loader, PlannedLoad.Kind.MERGE)).isEmpty();
        loader.change(TABLE, table -> table.merge(on(0, Map.of("org", "HQ")), keyed(ACCOUNT, "x|1.25")));
        assertThat(balances()).containsExactly("x|1.25");
    }

    @Test
    default void whatTheGatewayWillAlterIsNoDifferenceEvenDuringALoad() throws Exception {
        append("t", "a", 1, TextRows.of("id:varchar(8) balance:decimal(10,2)", "x|1"));

        List<CheckFinding> findings;
        try (AutoCloseable load =
                database().isEmbedded() ? null : holdOpen("t", "b", 1, TextRows.of("id:varchar(8)", "y"))) {
            findings = warehouse().loader().check(planned(PlannedLoad.Kind.APPEND));
        }

        assertThat(findings)
                .noneMatch(CheckFinding::isDifference)
                .map(finding -> finding.description().render(Language.ENGLISH))
                .hasSize(2)
                .allMatch(text -> text.endsWith("will alter the table"));
    }

    /** For a user with no rights. */
    default void assertGrantsSuffice(Database user) throws Exception {
        append("other", "a", 1, accounts("x|1"));
        execute("create table t (id varchar(8), balance decimal(18,2), org varchar(2), data_dt date)");
        try (Warehouse limited = Warehouse.of(user)) {
            TableLoader loader = limited.loader().with(DATED);
            assertThat(differences(loader, PlannedLoad.Kind.MERGE)).asString().contains("etl_load_log", "temporary");

            fix(loader);

            assertThat(loader.check(planned(PlannedLoad.Kind.MERGE))).isEmpty();
            loader.recordWithdrawal(TABLE, "a", "attempt");
            loader.change(TABLE, table -> {
                table.forget(Set.of(1L));
                return table.merge(on(0, Map.of("org", "HQ")), keyed(ACCOUNT, "x|1"));
            });
        }
        assertThat(balances()).containsExactly("x|1.00");
    }

    default List<String> differences(TableLoader loader, PlannedLoad.Kind kind) throws WarehouseException {
        return loader.check(planned(kind)).stream()
                .filter(CheckFinding::isDifference)
                .map(finding -> finding.description().render(Language.ENGLISH))
                .toList();
    }

    private void fix(TableLoader loader) throws Exception {
        for (CheckFinding finding : loader.check(planned(PlannedLoad.Kind.MERGE))) {
            for (Message statement : finding.statements()) {
                execute(statement.render(Language.ENGLISH));
            }
        }
    }

    private PlannedLoad planned(PlannedLoad.Kind kind) {
        return new PlannedLoad(
                TABLE, kind, keyed(ACCOUNT).columns(), List.of(Map.of("org", "7"), Map.of("org", "HQ")), null, false);
    }

    private static Load on(int daysLater, Map<String, String> constants) {
        String path = "day" + daysLater;
        return new Load(path, "account", path, 1, "sha", DAY.plusDays(daysLater), TABLE, constants, 0, null);
    }
}
