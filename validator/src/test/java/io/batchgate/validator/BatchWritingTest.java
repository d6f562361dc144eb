package io.batchgate.validator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowCounts;
import io.batchgate.validator.rows.RowSink;
import io.batchgate.validator.rows.RowSource;
import io.batchgate.validator.rows.RowValues;
import io.batchgate.validator.write.RecordWriter;
import io.batchgate.validator.write.UnwritableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A batch is written exactly as its rows would be one by one. */
class BatchWritingTest {
    private static final LocalDate DATE = LocalDate.of(2019, 6, 20);
    private static final List<Column> COLUMNS = Stream.of(
                    "varchar(3)",
                    "text",
                    "bigint",
                    "decimal(18,2)",
                    "decimal(38,30)",
                    "date",
                    "timestamp",
                    "timestamptz",
                    "boolean")
            .map(type -> Column.of(type, ColumnType.parse(type)))
            .toList();
    private static final List<List<String>> VALUES = List.of(
            List.of("a", "张三丰", "x,y", " a", "NA", "\uFEFFa"),
            List.of("plain", "a\"b", "a|b", "𠮷，", "-1"),
            List.of("0", "-1", "9223372036854775807", "-9223372036854775807"),
            List.of("0", "-0.05", "0.5", "9999999999999999.99"),
            List.of("0", "-0.000000000000000000000000000001", "12345678.5"),
            List.of("0001-01-01", "2019-06-20", "9999-12-31"),
            List.of("2019-06-20 00:00:00", "2019-06-20 01:02:03.000004"),
            List.of("2019-06-20T01:02:00+08:00"),
            List.of("true", "false"));

    @TempDir
    private Path scratch;

    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {"UTF-8 | none", "UTF-8 , \"", "GBK | \"", "GB18030 ， \"", "UTF-16 - \"", "UTF-8 || none"})
    void givesTheSameBytesOrTheSameRefusal(String encoding, String delimiter, String quote) throws IOException {
        Layout layout = Layout.of(
                Format.delimited(Charset.forName(encoding), delimiter, null, quote.equals("none") ? null : quote),
                COLUMNS.stream().map(column -> column.withNulls(List.of("NA"))).toList());
        Random random = new Random(1);
        int written = 0;
        for (int file = 0; file < 60; file++) {
            RowSource rows = randomRows(random);
            String expected = write(layout, rows, false);
            assertThat(write(layout, rows, true)).isEqualTo(expected);
            written += expected.matches("\\p{XDigit}+") ? 1 : 0;
        }
        assertThat(written).isPositive();
    }

    private RowSource randomRows(Random random) throws IOException {
        String text = Stream.generate(() -> VALUES.stream()
                        .map(values -> random.nextInt(4) == 0 ? "" : values.get(random.nextInt(values.size())))
                        .collect(Collectors.joining("\t", "", "\n")))
                .limit(3)
                .collect(Collectors.joining());
        Layout layout = Layout.of(Format.delimited(UTF_8, "\t", null, null), COLUMNS);
        return new DataFile(
                        () -> new ByteArrayInputStream(text.getBytes(UTF_8)),
                        layout,
                        DATE,
                        true,
                        new ReadLimits(1 << 16, scratch))
                .goodRows(new RowCounts(3, 3, 0, 0));
    }

    private static String write(Layout layout, RowSource rows, boolean whole) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (RecordWriter writer = new RecordWriter(layout, DATE, out)) {
            rows.read(new RowSink<RowBatch>() {
                @Override
                public RowBatch prepare(RowBatch batch) {
                    return batch;
                }

                @Override
                public void accept(RowBatch batch) throws IOException {
                    if (whole) {
                        writer.write(batch, IntStream.range(0, COLUMNS.size()).toArray());
                    }
                    for (int row = 0; !whole && row < batch.size(); row++) {
                        List<Object> values = new ArrayList<>();
                        for (int column = 0; column < COLUMNS.size(); column++) {
                            values.add(RowValues.of(batch, COLUMNS.get(column).type(), column, row));
                        }
                        writer.write(values);
                    }
                }
            });
        } catch (UnwritableException e) {
            return e.getMessage();
        }
        return HexFormat.of().formatHex(out.toByteArray());
    }
}
