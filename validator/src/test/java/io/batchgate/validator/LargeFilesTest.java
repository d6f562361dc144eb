package io.batchgate.validator;

import static io.batchgate.message.Language.ENGLISH;
import static io.batchgate.validator.Sample.column;
import static io.batchgate.validator.Sample.key;
import static io.batchgate.validator.Sample.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.RejectSink;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.rows.EarlyRows;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowCounts;
import io.batchgate.validator.rows.RowSink;
import io.batchgate.validator.rows.RowSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.input.BrokenInputStream;
import org.apache.commons.io.input.InfiniteCircularInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeFilesTest {
    private static final int ROWS = 60_000;
    private static final RowCounts ALL_GOOD = new RowCounts(ROWS, ROWS, 0, 0);
    private static final String RECORDS = lines(ROWS, row -> row + "|holder " + row + "|" + row + ".25");

    @Test
    void handsOnRowsInOrder() throws Exception {
        assertThat(text(RECORDS).read().rows()).isEqualTo(RECORDS.lines().toList());
    }

    @Test
    void listsTheFirstProblemsAndRejectsAll() throws Exception {
        Sample.Outcome outcome = text("x\n".repeat(ROWS)).control("rows=1").read();

        assertThat(outcome.places())
                .hasSize(Verdict.MAX_PROBLEMS)
                .startsWith("row-count-mismatch", "field-count 1")
                .endsWith("field-count 99");
        assertThat(outcome.rejects().stream().map(Problem::line).toList())
                .isEqualTo(LongStream.rangeClosed(1, ROWS).boxed().toList());
    }

    @Test
    void addsUpPastWhatALongHolds() throws Exception {
        String sum = new BigDecimal("-9999999999999999.99")
                .multiply(BigDecimal.valueOf(ROWS))
                .toPlainString();

        assertThat(text("1|a|-9999999999999999.99\n".repeat(ROWS))
                        .control("sum.balance=" + sum)
                        .read()
                        .places())
                .isEmpty();
    }

    @Test
    void readsLongRecordsAmongShortOnes() throws Exception {
        String records = lines(2000, row -> row + "|" + "长".repeat(row % 500 == 1 ? 300_000 : 1) + "|1.00");

        assertThat(text(records).encoding("GBK").read().rows())
                .isEqualTo(records.lines().toList());
    }

    @Test
    void refusesAnEndlessRecordWithoutReadingOn() throws Exception {
        Sample sample = text("");
        DataFile endless = sample.file(() -> new InfiniteCircularInputStream(new byte[] {'|'}));

        assertThat(sample.read(endless).places()).containsExactly("too-large 1");
    }

    @Test
    void findsRepeatedKeysThatDoNotFitInMemory(@TempDir Path scratch) throws Exception {
        List<String> keys = new SplittableRandom(1)
                .ints(300_000, 0, 900_000)
                .mapToObj(Integer::toString)
                .toList();
        Map<String, Integer> firstLines = new LinkedHashMap<>();
        List<String> expected = new ArrayList<>();
        for (int line = 1; line <= keys.size(); line++) {
            Integer first = firstLines.putIfAbsent(keys.get(line - 1), line);
            if (first != null) {
                expected.add(line + ": the key id = '" + keys.get(line - 1) + "' is already on line " + first
                        + "; send each key once");
            }
        }

        Sample.Outcome outcome = text(lines(keys.size(), keys::get))
                .columns(key("id", "text"))
                .scratch(scratch)
                .read();

        assertThat(outcome.rejects().stream()
                        .map(each -> each.line() + ": " + each.message().render(ENGLISH))
                        .toList())
                .isEqualTo(expected);
        assertThat(outcome.rows()).isEqualTo(List.copyOf(firstLines.keySet()));
        assertThat(scratch).isEmptyDirectory();
    }

    @Test
    void findsRepeatedKeysWhenEvenAPartDoesNotFit(@TempDir Path scratch) throws Exception {
        String padding = "k".repeat(1_100_000);
        Sample sample = text("").columns(key("id", "text")).scratch(scratch);
        byte[] tail = (padding + "\n").getBytes(UTF_8);
        Content content = () -> new SequenceInputStream(Collections.enumeration(IntStream.range(0, 152)
                .boxed()
                .flatMap(row -> Stream.of(Integer.toString(row % 150).getBytes(UTF_8), tail))
                .map(ByteArrayInputStream::new)
                .toList()));

        Verdict verdict = sample.file(content).check(ControlStatement.NOTHING, true, RejectSink.NONE, EarlyRows.NONE);

        assertThat(verdict.problems()).extracting(Problem::line).containsExactly(151L, 152L);
    }

    @Test
    void refusesRowsThatChangedSinceTheCheck() {
        assertThatThrownBy(() -> PrintedRows.of(
                        text("1|a|1\n").columns(column("id", "text")).file().goodRows(new RowCounts(1, 1, 0, 0))))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("when it was checked");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 500_000})
    void aReadErrorIsNoVerdict(int readable) {
        IOException failure = new IOException();
        DataFile file = text("").file(() -> new SequenceInputStream(
                new ByteArrayInputStream(RECORDS.getBytes(UTF_8), 0, readable), new BrokenInputStream(() -> failure) {
                    @Override
                    public void close() {}
                }));

        assertThatThrownBy(() -> file.check(ControlStatement.NOTHING, true, RejectSink.NONE, EarlyRows.NONE))
                .isSameAs(failure);
    }

    @Test
    void passesOnWhatASinkThrows() throws Exception {
        RowSource rows = text(RECORDS).file().goodRows(ALL_GOOD);
        RuntimeException early = new IllegalStateException();
        IOException late = new IOException();

        assertThatThrownBy(() -> rows.read(sink(
                        () -> {
                            throw early;
                        },
                        () -> null)))
                .isSameAs(early);
        assertThatThrownBy(() -> rows.read(sink(() -> {}, () -> late))).isSameAs(late);
    }

    @Test
    void stalledSinksHoldUpNoOtherReader() throws Exception {
        int readers = 15;
        RowSource rows = text(RECORDS).file().goodRows(ALL_GOOD);
        CountDownLatch stalled = new CountDownLatch(readers);
        CompletableFuture<IOException> release = new CompletableFuture<>();
        ExecutorService threads = Executors.newFixedThreadPool(readers);
        try {
            List<Future<Long>> results = Stream.generate(() -> threads.submit(() -> rows.read(sink(() -> {}, () -> {
                        stalled.countDown();
                        return release.join();
                    }))))
                    .limit(readers)
                    .toList();
            stalled.await();

            assertThat(PrintedRows.of(rows)).hasSize(ROWS);

            release.complete(null);
            for (Future<Long> result : results) {
                assertThat(result.get()).isEqualTo(ROWS);
            }
        } finally {
            release.complete(null);
            threads.shutdown();
        }
    }

    /** A sink whose second stage throws what the supplier gives, if anything. */
    private static RowSink<Integer> sink(Runnable onPrepare, Supplier<IOException> onAccept) {
        return new RowSink<>() {
            @Override
            public Integer prepare(RowBatch batch) {
                onPrepare.run();
                return batch.size();
            }

            @Override
            public void accept(Integer size) throws IOException {
                IOException failure = onAccept.get();
                if (failure != null) {
                    throw failure;
                }
            }
        };
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }
}
