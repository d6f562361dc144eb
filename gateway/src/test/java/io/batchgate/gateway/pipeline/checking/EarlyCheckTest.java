package io.batchgate.gateway.pipeline.checking;

import static io.batchgate.gateway.ledger.model.Receipt.State.DONE;
import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.gateway.testing.Samples.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.config.OperatorAction;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.loader.testing.MariaDb;
import io.batchgate.loader.testing.Postgres;
import io.batchgate.naming.FilePath;
import io.batchgate.validator.control.DigestAlgorithm;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.rows.RowCounts;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.sshd.sftp.client.SftpClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that begin while their file is still being uploaded. The clock stands still, so that every sender is fast. */
class EarlyCheckTest extends GatewayTest {
    private static final int ROWS = 9_000;
    private static final String FEED = """
            source: CBS
            name: ACCOUNT
            columns:
              - { name: id, type: varchar(8), key: true }
              - { name: balance, type: "decimal(18,2)" }
              - { name: memo, type: text }
            max-bad-rows: 1
            targets: { EDW: { load: { database: warehouse, table: account } } }
            """;

    /** Just enough for an early check to begin. */
    private static final String START = IntStream.range(0, ROWS)
            .mapToObj(id -> id + "|1|" + "m".repeat(1_000) + "\n")
            .collect(Collectors.joining());

    private static final String SMALL = Samples.records(100).replace("\n", "|\n");
    private static final String END = "y|2|\nz|3|\n";
    private static final String WHOLE = START + END;
    private static final String WHOLE_TOTALS = (ROWS + 2) + "|" + (ROWS + 5) + ".00";
    private static final String NO_ROWS = "0|null";

    private SftpClient.CloseableHandle upload;

    @BeforeEach
    void useALocalStoreAndLedger() {
        home.store("").ledger(folder.resolve("ledger.db"));
    }

    @Test
    void theTransactionThatBeganDuringTheUploadCommitsAfterTheControlFile() throws Exception {
        String transaction = beginInPostgres(FEED);
        finish(END);
        assertThat(totals()).isEqualTo(NO_ROWS);

        source.put(PATH + ".ok", "md5=" + md5(WHOLE) + "\nrows=" + (ROWS + 2));

        assertThat(home.expect(PATH, DONE).rows()).isEqualTo(new RowCounts(ROWS + 2, ROWS + 2, 0, 0, 0));
        assertThat(totals()).isEqualTo(WHOLE_TOTALS);
        assertThat(home.query("select distinct xmin::text from account where etl_date = '2019-06-20'"))
                .containsExactly(transaction);
        assertThat(home.query("select version, row_count, sha256 from etl_load_log where etl_date = '2019-06-20'"))
                .containsExactly("1|" + (ROWS + 2) + "|" + Samples.sha256(WHOLE));
    }

    @ParameterizedTest
    @CsvSource({
        "md5=00000000000000000000000000000000, DIGEST_MISMATCH",
        "rows=9001, ROW_COUNT_MISMATCH",
        "sum.balance=9005.01, TOTAL_MISMATCH"
    })
    void aControlFileThatDoesNotMatchUndoesTheLoad(String control, ProblemCode code) throws Exception {
        beginInPostgres(FEED);
        finish(END);

        source.put(PATH + ".ok", control);

        expectRejected(PATH, code);
        awaitNoLoad();
        assertThat(totals()).isEqualTo(NO_ROWS);
        source.put(PATH + ".ok", "sum.balance=9005");
        expectTotals(WHOLE_TOTALS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"b|oops|\n", "7|100|\n"})
    void aBadRowOrARepeatedKeyIsLeftOutAndReported(String bad) throws Exception {
        beginInPostgres(FEED);
        finish(bad + END);

        source.put(PATH + ".ok", Samples.controlFor(START + bad + END));

        expectTotals(WHOLE_TOTALS);
        assertThat(source.get("receipts/" + PATH + ".rejects").orElseThrow()).contains(bad.strip());
    }

    @ParameterizedTest
    @CsvSource({"true, DONE", "false, REJECTED"})
    void aLastLineWithoutItsEndNeedsTheControlFilesProof(boolean proven, Receipt.State state) throws Exception {
        beginInPostgres(FEED);
        finish(END.strip());

        source.put(PATH + ".ok", proven ? Samples.controlFor(WHOLE.strip()) : "");

        home.expect(PATH, state);
        awaitNoLoad();
        assertThat(totals()).isEqualTo(proven ? WHOLE_TOTALS : NO_ROWS);
    }

    @Test
    void bytesThatAreWrittenAgainAreLoadedAsTheyEnd() throws Exception {
        beginInPostgres(FEED);
        source.write(upload, "0|".length(), "9");
        finish(END);

        source.put(PATH + ".ok", "");

        expectTotals((ROWS + 2) + "|" + (ROWS + 13) + ".00");
    }

    @Test
    void bytesThatChangeAfterTheCloseAreLoadedAsTheyEnd() throws Exception {
        beginInPostgres(FEED);
        finish(END);
        try (SftpClient.CloseableHandle again = source.sftp().open(PATH, SftpClient.OpenMode.Write)) {
            source.write(again, START.length(), END.replace('3', '4'));
        }

        source.put(PATH + ".ok", "");

        expectTotals((ROWS + 2) + "|" + (ROWS + 6) + ".00");
    }

    @Test
    void anInterruptedUploadLoadsNothingUntilItIsResumed() throws Exception {
        beginInPostgres(FEED);
        source.close();
        awaitNoLoad();
        assertThat(totals()).isEqualTo(NO_ROWS);

        source = gateway.login("CBS");
        upload = source.sftp().open(PATH, SftpClient.OpenMode.Write);
        finish(END);
        source.put(PATH + ".ok", Samples.controlFor(WHOLE));

        expectTotals(WHOLE_TOTALS);
    }

    @Test
    void aSenderThatStallsDoesNotKeepTheTableFromOtherFiles() throws Exception {
        beginInPostgres(FEED);
        gateway.clock().run();
        gateway.clock().advance(Duration.ofSeconds(3));

        source.drop(path(21), SMALL);
        home.expect(path(21), DONE);

        finish(END);
        source.put(PATH + ".ok", Samples.controlFor(WHOLE));
        expectTotals(WHOLE_TOTALS);
    }

    @Test
    void aLateControlFileUndoesTheLoadAndTheFeedsNextFileDoesNotBeginOne() throws Exception {
        beginInPostgres(FEED);
        finish(END);
        awaitNoLoad();
        source.put(PATH + ".ok", Samples.controlFor(WHOLE));
        expectTotals(WHOLE_TOTALS);
        List<String> size = home.query("select pg_relation_size('account')");

        gateway.clock().stop();
        source.put(path(21), WHOLE);

        awaitNoLoad();
        assertThat(home.query("select pg_relation_size('account')")).isEqualTo(size);
    }

    @Test
    void aFeedThatIsEditedDuringTheUploadIsLoadedByItsNewRules() throws Exception {
        beginInPostgres(FEED);
        home.feed("account", FEED.replace("type: text", "type: text, nulls: [none]"));
        gateway.reload();
        finish("y|2|\nz|3|none\n");

        source.put(PATH + ".ok", "");

        expectTotals(WHOLE_TOTALS);
        assertThat(home.query("select memo from account where id = 'z'")).containsExactly("null");
    }

    @Test
    void aFeedThatIsPausedDuringTheUploadLoadsOnlyWhenItIsResumed() throws Exception {
        beginInPostgres(FEED);
        home.operator().pause("account");
        finish(END);

        source.put(PATH + ".ok", "");

        home.expect(PATH, Receipt.State.ACCEPTED);
        awaitNoLoad();
        assertThat(totals()).isEqualTo(NO_ROWS);
        home.operator().resume("account");
        expectTotals(WHOLE_TOTALS);
    }

    @Test
    void aFileThatIsHeldLoadsOnlyWhenItIsReleased() throws Exception {
        beginInPostgres(FEED + "expect: { growth: 50% }\n");
        finish(END);

        source.put(PATH + ".ok", "");

        home.expect(PATH, Receipt.State.HELD);
        awaitNoLoad();
        assertThat(totals()).isEqualTo(NO_ROWS);
        home.operator().onFile(OperatorAction.RELEASE, FilePath.parse(PATH));
        home.awaitReceipt(PATH, receipt -> receipt.state() == DONE);
        expectTotals(WHOLE_TOTALS);
    }

    @Test
    void aCorrectionThatAwaitsApprovalIsNotLoaded() throws Exception {
        home.warehouse(Postgres.shared().newDatabase());
        String holding = FEED + "corrections: hold\n";
        start(holding.replace("{ load: { database: warehouse, table: account } }", "{}"));
        source.drop(PATH, SMALL);
        home.expect(PATH, DONE);
        home.feed("account", holding);
        gateway.reload();
        source.drop(path(19), SMALL);
        home.expect(path(19), DONE);

        beginUpload(PATH);
        finish(END);
        source.put(PATH + ".ok", Samples.controlFor(WHOLE));

        home.awaitReceipt(PATH, receipt -> receipt.steps().stream().anyMatch(step -> step.state() == Step.State.HELD));
        awaitNoLoad();
        assertThat(totals()).isEqualTo(NO_ROWS);
        home.operator().onFile(OperatorAction.RELEASE, FilePath.parse(PATH));
        home.awaitReceipt(PATH, receipt -> receipt.state() == DONE);
        assertThat(totals()).isEqualTo(WHOLE_TOTALS);
    }

    @Test
    void aLostConnectionLeavesTheLoadToItsStep() throws Exception {
        beginInPostgres(FEED);
        home.execute("select pg_terminate_backend(pid) from pg_stat_progress_copy where datname = current_database()");
        finish(END);

        source.put(PATH + ".ok", "");

        expectTotals(WHOLE_TOTALS);
    }

    @Test
    void aSecondLoadACorrectionAndAWithdrawalFollowAsUsual() throws Exception {
        beginInPostgres(FEED.replace(
                "{ database: warehouse, table: account }",
                "[{ database: warehouse, table: account }, { database: warehouse, table: spare }]"));
        finish(END);
        source.put(PATH + ".ok", "");
        expectTotals(WHOLE_TOTALS);
        assertThat(home.query("select count(*) from spare where etl_date = '2019-06-20'"))
                .containsExactly(String.valueOf(ROWS + 2));

        gateway.clock().stop();
        source.drop(PATH, WHOLE + "c|10|\n");
        gateway.clock().run();
        expectTotals((ROWS + 3) + "|" + (ROWS + 15) + ".00");

        home.operator().onFile(OperatorAction.WITHDRAW, FilePath.parse(PATH));
        await().until(() -> totals().equals(NO_ROWS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "mariadb"})
    void otherDatabasesAlsoCommitOnlyWhatIsAccepted(String kind) throws Exception {
        try (MariaDb mariaDb = kind.equals("mariadb") ? MariaDb.start() : null) {
            home.warehouse("{ url: 'jdbc:duckdb:warehouse.duckdb' }");
            if (mariaDb != null) {
                home.warehouse(mariaDb.database());
            }
            startWithOneFile(FEED);

            beginUpload(path(21));
            finish(END);
            source.put(path(21) + ".ok", "md5=" + md5(START));
            expectRejected(path(21), ProblemCode.DIGEST_MISMATCH);
            awaitNoLoad();
            beginUpload(PATH);
            finish(END);
            source.put(PATH + ".ok", "md5=" + md5(WHOLE));

            expectTotals(WHOLE_TOTALS);
            assertThat(home.query("select count(*) from account")).containsExactly(String.valueOf(100 + ROWS + 2));
        }
    }

    /** Returns the id of the transaction, which has rows by then. */
    private String beginInPostgres(String feed) throws Exception {
        home.warehouse(Postgres.shared().newDatabase());
        startWithOneFile(feed);
        beginUpload(PATH);
        return await().until(() -> home.query("""
                                select backend_xid::text from pg_stat_activity join pg_stat_progress_copy as copy using (pid)
                                where copy.datname = current_database() and tuples_processed > 0"""), found -> !found.isEmpty()).get(0);
    }

    private void startWithOneFile(String feed) throws IOException {
        start(feed);
        source.drop(path(19), SMALL);
        home.expect(path(19), DONE);
    }

    private void beginUpload(String path) throws IOException {
        gateway.clock().stop();
        upload = source.create(path);
        source.write(upload, 0, START);
        await().until(() -> isRunning("early-load"));
    }

    private void finish(String end) throws IOException {
        source.write(upload, START.length(), end);
        upload.close();
        gateway.clock().run();
    }

    private void expectTotals(String totals) throws Exception {
        home.expect(PATH, DONE);
        assertThat(totals()).isEqualTo(totals);
    }

    private String totals() throws Exception {
        return home.query("select count(*), sum(balance) from account where etl_date = '2019-06-20'")
                .get(0);
    }

    private static void awaitNoLoad() {
        await().atMost(Duration.ofMinutes(1)).until(() -> !isRunning("early-check") && !isRunning("early-load"));
    }

    private static boolean isRunning(String name) {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().equals(name));
    }

    private static String md5(String text) {
        return HexFormat.of().formatHex(DigestAlgorithm.MD5.newDigest().digest(text.getBytes(UTF_8)));
    }
}
