package io.batchgate.gateway;

import static io.batchgate.gateway.testing.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.gateway.config.SettingsException;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.service.queries.DatabaseCheck;
import io.batchgate.gateway.testing.TableTest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables with names of their own, and with no load id or no date: what the gateway promises there, holds and refuses. */
class ExistingTableTest extends TableTest {
    private static final String DATED = ", date-column: data_dt, load-id-column: none";
    private static final String BARE = ", date-column: none, load-id-column: none";

    @Test
    void appendedRowsAreFoundByDateAndConstantsAndOthersAreHeld() throws Exception {
        String load = DATED + ", map: { no: id }, constants: { org: '07' }";
        home.feed("closed", feed("CLOSED", "delete" + load));
        start(increments("append" + load));
        home.execute("""
                create table account (data_dt char(8), org integer, no char(8), balance decimal(18,2));
                insert into account values ('20190610', 7, 'old', 1), ('20190611', 8, 'other', 1)""");

        assertThat(held(add(10), "a|1\nb|1\n")).contains("1 row of 20190610");
        release(add(10));
        done(add(11), "a|2\nc|2\n");
        done(add("CLOSED", 10), "a|\n");
        done(add(10), "a|3\nb|3\n");
        assertThat(accounts()).containsExactly("a|2.00", "b|3.00", "c|2.00", "other|1.00");
        withdraw(add("CLOSED", 10));
        assertThat(accounts()).containsExactly("a|2.00", "a|3.00", "b|3.00", "c|2.00", "other|1.00");

        withdraw(add(11));
        home.execute("insert into account values ('20190610', 7, 'old', 1)");
        assertThat(held(add(10), "a|4\n")).contains("3 rows of 20190610", "left 2");
        release(add(10));
        assertThat(accounts()).containsExactly("a|4.00", "other|1.00");
    }

    @ParameterizedTest
    @ValueSource(strings = {DATED, BARE})
    void upsertHoldsForRowsOfOthersOnlyOnceAndKeepsItsOrder(String columns) throws Exception {
        String load = columns + ", map: { no: id }";
        home.feed("closed", feed("CLOSED", "delete" + load));
        start(feed("ACCOUNT", "upsert" + load));
        home.execute("""
                create table account (data_dt date, no varchar(8) primary key, balance decimal(18,2));
                insert into account values (null, 'old', 1)""");

        assertThat(held(path(10), "a|1\nb|1\nc|1\n")).contains("remove 1 row");
        release(path(10));
        done(add(11), "a|2\nd|2\n");
        done(add("CLOSED", 10), "a|\nb|\n");
        assertThat(accounts()).containsExactly("a|2.00", "c|1.00", "d|2.00");
        done(add("CLOSED", 10), "c|\n");
        assertThat(accounts()).containsExactly("a|2.00", "b|1.00", "d|2.00");
        done(path(12), "a|3\nb|3\n");

        home.execute("insert into account (no, balance) values ('old', 1)");
        done(add(13), "a|4\nb|4\n");
        assertThat(held(path(14), "a|5\n")).contains("remove 1 row");
    }

    @Test
    void anEditOfTheColumnsNeitherDoublesNorLosesRows() throws Exception {
        start(increments("append"));
        done(add(10), "a|1\n");
        done(add(11), "b|1\n");

        home.feed("account", increments("append" + DATED));
        gateway.reload();
        assertThat(held(add(10), "a|2\n")).contains("date-column, load-id-column");
        release(add(10));
        done(add(11), "b|2\n");
        assertThat(rows()).containsExactly("a|2.00", "b|2.00");

        home.feed("account", increments("append"));
        gateway.reload();
        held(add(12), "c|1\n");
        release(add(12));
        done(add(10), "a|3\n");
        withdraw(add(11));
        assertThat(rows()).containsExactly("a|3.00", "c|1.00");
    }

    @Test
    void historyFollowsTheMapAndTheCheckKnowsItsColumns() throws Exception {
        start(feed(
                        "ACCOUNT",
                        "history" + BARE
                                + ", map: { no: id, amount: balance }, delete-when: { op: D }, history: { ignore: [balance] }")
                .replace("columns:", "columns:\n  - { name: op, type: text }"));
        done(path(10), "I|a|1\nI|b|1\nI|c|1\n");
        done(path(11), "I|a|2\nI|b|1\nI|c|1\n");
        done(add(12), "D|b|\n");
        done(path(11), "I|a|2\nI|b|1\n");

        assertThat(home.query("select * from account order by no"))
                .containsExactly(
                        "a|1.00|2019-06-10|9999-12-31", "b|1.00|2019-06-10|2019-06-12", "c|1.00|2019-06-10|2019-06-11");
        List<DatabaseCheck.Result> results = new ArrayList<>();
        new DatabaseCheck(home.write().all()).run(results::add);
        assertThat(results).containsExactly(new DatabaseCheck.Result("warehouse.account", "account", List.of()));
    }

    @Test
    void settingsThatCannotBeExactAreRefused() throws Exception {
        assertRefused("neither a date column", increments("append" + BARE));
        assertRefused("both an ALL and an ADD", feed("ACCOUNT", "append" + DATED));
        assertRefused("cannot have batches", increments("append" + DATED) + "batches: true\n");
        assertRefused("already gets a column", increments("append, date-column: balance"));
        assertRefused("already gets a column", increments("append, map: { balance: id }"));
        assertRefused("already gets a column", increments("append, map: { no: id }, constants: { no: 1 }"));
        assertRefused("only one column", increments("append, map: { no: id, number: id }"));

        home.feed("other", feed("OTHER", "append" + DATED) + "extent: ADD\n");
        assertRefused("loads such rows too", increments("append" + DATED));
        assertRefused("another 'date-column'", increments("append"));
        assertRefused("same constants", increments("update" + DATED + ", constants: { org: 1 }"));
        home.feed("other", feed("OTHER", "append, date-column: none"));
        assertRefused("give the table a date column", increments("update, date-column: none"));
    }

    private void assertRefused(String words, String feed) throws IOException {
        SettingsReader settings = home.feed("account", feed).write();
        assertThatThrownBy(settings::all).isInstanceOf(SettingsException.class).hasMessageContaining(words);
    }

    private static String increments(String load) {
        return feed("ACCOUNT", load) + "extent: ADD\n";
    }

    private List<String> accounts() throws Exception {
        return home.query("select rtrim(no), balance from account order by 1, 2");
    }
}
