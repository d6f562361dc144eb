package io.batchgate.gateway;

import static io.batchgate.gateway.config.OperatorAction.RELEASE;
import static io.batchgate.gateway.config.OperatorAction.SKIP;
import static io.batchgate.gateway.ledger.model.Receipt.State.DONE;
import static io.batchgate.gateway.testing.Samples.LOADED;
import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.gateway.testing.Samples.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.gateway.testing.Texts;
import io.batchgate.loader.testing.Postgres;
import io.batchgate.naming.Parts;
import io.batchgate.transfer.testing.Programs;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that follow loads, requests that follow files, and extracts that precede them. */
class JobsTest extends GatewayTest {
    private static final String NOTE_DATE = "steps: [{ run: [sh, -c, 'echo {date} >> runs'] }]\n";

    @BeforeEach
    void needsAShell() {
        Programs.require("sh");
    }

    @Test
    void aJobWaitsForAllItFollowsAndRunsAgainAfterACorrection() throws Exception {
        Files.writeString(home.home().folder().resolve("totals.sql"), """
                create table if not exists totals (day date, total decimal(18,2));
                delete from totals where day = :date;
                insert into totals select etl_date, sum(balance) from account where etl_date = :date group by 1;
                """);
        home.feed("loan", LOADED.replace("ACCOUNT", "LOAN").replace("table: account", "table: loan"))
                .feed("monthly", Samples.FETCHED + "frequency: M")
                .job(
                        "totals",
                        "after: [account, loan, monthly]\nsteps: [{ sql: { database: warehouse, file: totals.sql } }]")
                .job("notify", "after: [totals]\n" + NOTE_DATE);
        start(LOADED);
        source.drop(PATH, "a|1\nb|2\n");
        home.expect(PATH, DONE);
        assertThat(Texts.english(home.awaitJob("totals", 20, "waiting").message()))
                .isEqualTo("the job waits for loan");

        home.operator().onDate(SKIP, "loan", Samples.date(20));
        home.awaitJob("notify", 20, "done");
        source.drop(PATH, "a|5\n");
        home.expect(PATH, DONE);
        assertThat(home.awaitJob("notify", 20, "done").runs()).isEqualTo(2);
        assertThat(home.query("select total from totals")).containsExactly("5.00");
    }

    @Test
    void aJobTakesItsDatesOldestFirstAndHoldsCorrectionsOnRequest() throws Exception {
        home.job("notify", "after: [account]\ncorrections: hold\n" + NOTE_DATE);
        start(LOADED);
        home.operator().pause("notify");
        for (int day : List.of(20, 18, 19)) {
            source.drop(path(day), "a|1\n");
            home.awaitJob("notify", day, "pending");
        }
        home.operator().resume("notify");
        home.awaitJob("notify", 20, "done");
        source.drop(path(18), "a|2\n");
        home.awaitJob("notify", 18, "held");
        home.operator().onDate(RELEASE, "notify", Samples.date(18));
        home.awaitJob("notify", 18, "done");
        assertThat(home.home().folder().resolve("runs")).hasContent("20190618\n20190619\n20190620\n20190618");
    }

    @Test
    void aJobIsHeldOnceItsTableHasMovedPastItsDate() throws Exception {
        home.job("notify", "after: [account]\n" + NOTE_DATE);
        start(LOADED.replace("table: account", "table: account, mode: replace"));
        source.drop(path(20), "a|1\n");
        home.awaitJob("notify", 20, "done");
        source.drop(path(19), "a|1\n");
        assertThat(Texts.english(home.awaitJob("notify", 19, "held").message())).contains("moved past");
    }

    @Test
    void aFailedJobKeepsItsOutputAndRunsAgainOnRequest() throws Exception {
        home.job("notify", "after: [account]\nsteps: [{ run: [cat, needed], retries: 1 }]");
        start(LOADED);
        source.drop(PATH, "a|1\n");
        assertThat(home.awaitJob("notify", 20, "failed").attempts())
                .hasSize(2)
                .allMatch(attempt -> Texts.english(attempt.output()).contains("needed"));
        Files.writeString(home.home().folder().resolve("needed"), "");
        home.operator().rerun("notify", Samples.date(20), Samples.date(20));
        assertThat(home.awaitJob("notify", 20, "done").runs()).isEqualTo(2);
    }

    @Test
    void aRequestCarriesItsValuesAsTextAndIsRetried() throws Exception {
        List<String> requests = new CopyOnWriteArrayList<>();
        HttpServer scheduler = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        scheduler.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI() + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(requests.size() == 1 ? 503 : 204, -1);
            exchange.close();
        });
        scheduler.start();
        try {
            home.feed(
                    "a&\"b",
                    Samples.COLUMNS + "targets: { EDW: { retries: 1, http: { url: 'http://127.0.0.1:"
                            + scheduler.getAddress().getPort()
                            + "/go?feed={feed}', body: '{\"feed\": \"{feed}\"}' } } }");
            gateway.start().login("CBS").drop(PATH, "a|1\n");
            home.expect(PATH, DONE);
            assertThat(requests).hasSize(2).containsOnly("/go?feed=a%26%22b {\"feed\": \"a&\\\"b\"}");
        } finally {
            scheduler.stop(0);
        }
    }

    @Test
    void anExtractIsDroppedLikeAnyFileOrFailsWithItsRowAndColumn() throws Exception {
        home.execute(
                "create table core as select * from (values ('東', 1.50, timestamp '2019-06-20 23:59:59'), ('a|b', 2, timestamp '2019-06-21 00:00:00')) as given (id, balance, changed)");
        start(LOADED + "extract: { database: warehouse, table: core, since-column: changed }");
        home.operator().rerun("account", Samples.date(20), Samples.date(21));
        String good = path(20).replace("ALL", "ADD");
        home.expect(good, DONE);
        assertThat(gateway.login("EDW").get(good)).contains("東|1.50\n");
        assertThat(Texts.english(home.expect(path(21).replace("ALL", "ADD"), Receipt.State.FAILED)
                        .message()))
                .contains("row 1", "id");
    }

    @Test
    void anExtractRunsAtItsTime() throws Exception {
        start(Samples.FETCHED
                + "extract: { database: warehouse, query: \"select 'a' as id, 1 as balance\", at: T+1 00:00 }");
        gateway.clock().advance(Duration.ofDays(1));
        String due = PATH.replace(
                "20190620", Parts.format(LocalDate.now(gateway.clock()).minusDays(1)));
        assertThat(home.expect(due, DONE).rows().read()).isEqualTo(1);
    }

    @Test
    void aCorrectionUnderAnUpsertTablesNewestDateRunsThatDatesJobAgain() throws Exception {
        home.job("notify", "after: [account]\n" + NOTE_DATE);
        start(LOADED.replace("varchar(8)", "varchar(8), key: true")
                .replace("table: account", "table: account, mode: upsert"));
        source.drop(path(19), "a|1\n");
        home.awaitJob("notify", 19, "done");
        source.drop(path(20).replace("ALL", "ADD"), "b|1\n");
        home.awaitJob("notify", 20, "done");
        source.drop(path(19), "a|100\n");
        home.awaitJob("notify", 19, "held");
        assertThat(home.awaitJob("notify", 20, "done").runs()).isEqualTo(2);
        assertThatThrownBy(() -> home.operator().onDate(SKIP, "notify", Samples.date(20)))
                .hasMessageContaining("already done");
    }

    @Test
    void aJobWaitsForABatchThatIsKnownToBeMissing() throws Exception {
        home.job("notify", "after: [account]\n" + NOTE_DATE);
        start(LOADED + "batches: true");
        String second = PATH.replace("ALL_D", "ADD_D_002");
        source.drop(second, "a|1\n");
        home.expect(second, DONE);
        assertThat(Texts.english(home.awaitJob("notify", 20, "waiting").message()))
                .isEqualTo("the job waits for account (batch 001 is missing)");
        source.drop(second.replace("_002", "_001"), "b|1\n");
        assertThat(home.awaitJob("notify", 20, "done").runs()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aScriptWhoseCommitIsNotConfirmedRunsAgainOnlyIfItIsIdempotent(boolean idempotent) throws Exception {
        home.warehouse(Postgres.shared().newDatabase());
        // The server ends the connection during the first commit.
        home.execute("""
                create table totals (day date);
                create sequence commits;
                create function cut() returns trigger language plpgsql as $$ begin
                    if nextval('commits') = 1 then perform pg_terminate_backend(pg_backend_pid()), pg_sleep(10); end if;
                    return null;
                end $$;
                create constraint trigger cut after insert on totals initially deferred for each row execute function cut();
                """);
        Files.writeString(home.home().folder().resolve("totals.sql"), "insert into totals values (:date);");
        String options = idempotent ? "idempotent: true" : "retries: 2";
        home.job(
                "totals",
                "after: [account]\nsteps: [{ sql: { database: warehouse, file: totals.sql }, " + options + " }]");
        start(LOADED);
        source.drop(PATH, "a|1\n");

        if (!idempotent) {
            assertThat(Texts.english(home.awaitJob("totals", 20, "held").message()))
                    .contains("did not confirm the commit");
            assertThat(home.query("select last_value from commits")).containsExactly("1");
            home.operator().onDate(RELEASE, "totals", Samples.date(20));
        }
        home.awaitJob("totals", 20, "done");
        assertThat(home.query("select day from totals")).containsExactly("2019-06-20");
    }
}
