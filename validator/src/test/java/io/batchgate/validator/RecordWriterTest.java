package io.batchgate.validator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.validator.keys.Scratch;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.FormatBuilder;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.NumberStyle;
import io.batchgate.validator.layout.ReadingRules;
import io.batchgate.validator.layout.RecordStyle;
import io.batchgate.validator.layout.RecordTemplate;
import io.batchgate.validator.value.Storage;
import io.batchgate.validator.write.RecordWriter;
import io.batchgate.validator.write.UnwritableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordWriterTest {
    private static final LocalDate DAY = LocalDate.of(2019, 6, 20);
    private static final Path SCRATCH = Path.of("target");
    private static final List<String> PIECES = List.of(
            "a", "b", "N", "|", "+", ",", "\"", " ", "\n", "\r", "東", "億", "¥", "é", "😀", "\uFEFF", "\uFFFD", "\u001a",
            "\\", "錦", "\t", "#");

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            text;          ;           東億;                    東億
            decimal(18,2); ;           1234567890123456.7;      1234567890123456,70
            date;          ;           2019-06-20 00:00:00;     2019-06-20
            date;          dd/MM/yy;   1993-06-20;              20/06/93
            timestamp;     ;           2019-06-20 01:02:03.5;   2019-06-20 01:02:03.5
            boolean;       ;           true;                    true
            """)
    void valueIsSpelledAsTheFeedSays(String type, String pattern, String value, String expected) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (RecordWriter writer = new RecordWriter(single(type, pattern), DAY, out)) {
            writer.write(List.of(value));
        }
        assertThat(out.toString(Charset.forName("GBK"))).isEqualTo(expected + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            text;          ;           x|y;                     delimiter
            text;          ;           😀;                      GBK lacks
            text;          ;           n/a;                     spelling of NULL
            text;          ;           ;                        no value at all
            varchar(2);    ;           xyz;                     does not fit
            decimal(9,2);  ;           7.125;                   more decimals than
            integer;       ;           3000000000;              does not fit
            date;          ;           2019-06-20 01:00:00;     time of day
            date;          dd/MM/yy;   2050-01-01;              base-year
            timestamp;     yyyyMMddHH; 2019-06-20 01:02:03;     drops part
            timestamp;     ;           2019-06-20 01:02:03+08;  zone
            """)
    void refusalHasThePlaceButNotTheValue(String type, String pattern, String value, String reason) throws Exception {
        try (RecordWriter writer = new RecordWriter(single(type, pattern), DAY, new ByteArrayOutputStream())) {
            assertThatThrownBy(() -> writer.write(Collections.singletonList(value)))
                    .isInstanceOf(UnwritableException.class)
                    .hasMessageContainingAll("row 1", "column field", reason)
                    .hasMessageNotContaining(String.valueOf(value));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "T{rows}*{date}",
                "T{sum.field}.",
                "T{date:d}{date:M}{rows}*5",
                "T\\",
                "\"T*",
                "T#",
                "*|*",
                "T\"a|\""
            })
    void aTrailerThatWouldBeReadDifferentlyIsRefused(String template) throws Exception {
        Layout plain =
                Layout.of(Format.delimited(UTF_8, "|", "##", "\""), List.of(Sample.column("field", "decimal(9,2)")));
        RecordStyle style = new RecordStyle(
                null, RecordTemplate.parse("trailer-record", template), List.of(), true, false, false, false);
        RecordWriter writer =
                new RecordWriter(plain.with(plain.format().with(style)), DAY, new ByteArrayOutputStream());
        writer.write(List.of(1L));

        assertThatThrownBy(writer::close)
                .isInstanceOf(UnwritableException.class)
                .hasMessageContaining("could not tell where");
    }

    @ParameterizedTest
    @CsvSource({"ISO-2022-JP, T\u000Eend {rows}", "Shift_JIS, T¥{sum.field}"})
    void aTrailerThatItsEncodingWouldChangeIsRefused(String encoding, String template) throws Exception {
        Layout plain = Layout.of(
                Format.delimited(Charset.forName(encoding), "|", null, null),
                List.of(Sample.column("field", "decimal(9,2)")));
        RecordStyle style = new RecordStyle(
                null, RecordTemplate.parse("trailer-record", template), List.of(), false, false, false, false);
        RecordWriter writer =
                new RecordWriter(plain.with(plain.format().with(style)), DAY, new ByteArrayOutputStream());
        writer.write(List.of(1L));

        assertThatThrownBy(writer::close)
                .isInstanceOf(UnwritableException.class)
                .hasMessageContainingAll("read back from " + encoding, "change the template");
    }

    @Property(tries = 1500, seed = "20190620")
    void whatIsWrittenReadsBackTheSame(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        Layout layout = layout(random);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        List<String> written = new ArrayList<>();
        try (RecordWriter writer = new RecordWriter(layout, "CBS", DAY, out, Scratch.in(SCRATCH))) {
            for (int row = 1; row <= 20; row++) {
                List<Object> values =
                        Arrays.asList(text(random), BigDecimal.valueOf(random.nextInt(), 2), text(random));
                try {
                    writer.write(values);
                    written.add(values.stream()
                            .map(value -> Objects.toString(value, "NULL"))
                            .collect(Collectors.joining("|")));
                } catch (UnwritableException refused) {
                    assertThat(refused).hasMessageContaining("row " + row + ",");
                }
            }
            writer.write(List.of("a", 1L, "b"));
            written.add("a|1.00|b");
        }
        DataFile file = new DataFile(
                () -> new ByteArrayInputStream(out.toByteArray()),
                layout,
                DAY,
                true,
                new ReadLimits(1 << 16, Path.of("never-made")),
                "CBS");
        Sample.Outcome outcome = Sample.text("").read(file);

        assertThat(outcome.rows())
                .as("%s %s", layout.format(), outcome.messages())
                .isEqualTo(written);
        assertThat(outcome.verdict().accepted())
                .as("%s %s", layout.format(), outcome.messages())
                .isTrue();
    }

    @Property(tries = 600, seed = "20190621")
    void storedNumbersCodesFillersAndInstantsReadBackTheSame(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        Storage storage = pick(random, Storage.values());
        boolean fixed = storage.isBytes() || random.nextBoolean();
        boolean unterminated = fixed && random.nextBoolean();
        String charset = pick(random, "IBM037", "IBM273", "GBK", "UTF-8", unterminated ? "x-IBM935" : "GB2312");
        String header = pick(random, null, "H{date}", "H{sum.amount:" + (storage.isBytes() ? 8 : 18) + "}");
        String trailer = pick(random, null, "T{rows:2}{sum.amount:" + (storage.isBytes() ? 8 : 18) + "}*");
        Format format = new FormatBuilder()
                .encoding(ReadingRules.CURRENT.charset(Charset.forName(charset)))
                .delimiter(",")
                .fixed(fixed ? Format.Unit.BYTES : null)
                .header(random.nextBoolean())
                .nulls(List.of("x"))
                .records(new RecordStyle(
                        header == null ? null : RecordTemplate.parse("header-record", header),
                        trailer == null ? null : RecordTemplate.parse("trailer-record", trailer),
                        List.of(),
                        !fixed && random.nextBoolean(),
                        unterminated,
                        false,
                        false))
                .build();
        Layout layout = Layout.of(
                format,
                List.of(
                        Sample.builder("sex", "text")
                                .translate(Map.of("1", "M", "2", "F"))
                                .width(fixed ? 3 : null)
                                .build(),
                        Column.filler("filler", null, fixed ? 2 : null, null, null),
                        Sample.builder("amount", "decimal(14,2)")
                                .storage(storage)
                                .nulls("-99")
                                .width(fixed ? Integer.valueOf(storage.isBytes() ? 8 : 15) : null)
                                .build(),
                        Sample.builder("day", "date")
                                .storage(storage)
                                .nulls("0")
                                .width(fixed ? 8 : null)
                                .build(),
                        Sample.builder("note", "text")
                                .nulls("y")
                                .width(fixed ? 4 : null)
                                .build(),
                        Sample.builder("at", "timestamptz")
                                .width(fixed ? 27 : null)
                                .build()));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        List<String> written = new ArrayList<>();
        try (RecordWriter writer = new RecordWriter(layout, "CBS", DAY, out, Scratch.in(SCRATCH))) {
            for (int row = 0; row < 20; row++) {
                Instant at = Instant.ofEpochSecond(random.nextInt(), 1000L * random.nextInt(1_000_000));
                List<Object> values = Arrays.asList(
                        pick(random, "M", "F", null),
                        pick(
                                random,
                                null,
                                BigDecimal.valueOf(random.nextLong() >> 20, 2),
                                BigDecimal.valueOf(random.nextInt(-50, 50), 2)),
                        pick(
                                random,
                                null,
                                DAY.plusDays(random.nextInt(-700_000, 2_900_000))
                                        .toString()),
                        pick(random, null, "x"),
                        at);
                written.add(values.stream()
                        .map(value -> Objects.toString(value, "NULL"))
                        .collect(Collectors.joining("|")));
                values.set(
                        4,
                        DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                                at.atOffset(ZoneOffset.ofHours(random.nextInt(-12, 13)))));
                writer.write(values);
            }
            assertThatThrownBy(() -> writer.write(Arrays.asList("X", 1L, null, null, null)))
                    .hasMessageContaining("no code");
            assertThatThrownBy(() -> writer.write(Arrays.asList("M", 1L, null, "y", null)))
                    .hasMessageContaining("NULL");
        }

        Sample.Outcome outcome = Sample.text("")
                .read(new DataFile(
                        () -> new ByteArrayInputStream(out.toByteArray()),
                        layout,
                        DAY,
                        true,
                        new ReadLimits(200, SCRATCH),
                        "CBS"));

        assertThat(outcome.messages()).as("%s", layout.format()).isEmpty();
        assertThat(outcome.rows()).as("%s", layout.format()).isEqualTo(written);
    }

    private static Layout single(String type, String pattern) {
        Format format = new FormatBuilder()
                .encoding(Charset.forName("GBK"))
                .nulls(List.of("n/a"))
                .numbers(new NumberStyle(",", null))
                .build();
        Column column = Sample.builder("field", type)
                .pattern(pattern)
                .baseYear("dd/MM/yy".equals(pattern) ? Integer.valueOf(1950) : null)
                .build();
        return Layout.of(format, List.of(column));
    }

    private static Layout layout(Random random) {
        String charset = pick(
                random, "UTF-8", "GBK", "GB18030", "Big5", "Shift_JIS", "UTF-16", "IBM037", "x-IBM935", "ISO-2022-JP");
        FormatBuilder format = new FormatBuilder()
                .encoding(Charset.forName(charset))
                .terminator(pick(random, null, null, "\r\n", "+\n"))
                .header(random.nextBoolean())
                .trim(random.nextInt(4) == 0)
                .nulls(List.of("N"));
        boolean fixed = random.nextInt(3) == 0;
        boolean unterminated = fixed && random.nextBoolean();
        String header = pick(random, null, null, "H {source} {date:yyMMdd}*", "H{rows:3}{sum.amount}");
        String trailer = pick(random, null, "T{lines:2}{sum.amount:15}*", "T|{rows}|{sum.amount}");
        format.records(new RecordStyle(
                header == null ? null : RecordTemplate.parse("header-record", header),
                trailer == null ? null : RecordTemplate.parse("trailer-record", trailer),
                random.nextBoolean() ? List.of() : List.of("#.*"),
                !fixed && random.nextBoolean(),
                unterminated,
                fixed && !unterminated && random.nextBoolean(),
                false));
        if (fixed) {
            boolean countsCharacters = charset.matches("UTF-16|ISO.*") || (charset.equals("x-IBM935") && !unterminated);
            format.fixed(countsCharacters ? Format.Unit.CHARACTERS : pick(random, Format.Unit.values()))
                    .terminator(unterminated ? null : pick(random, null, "\r\n"));
        } else {
            format.delimiter(pick(random, "|", ",", "||", "|+|"))
                    .quote(pick(random, null, "\""))
                    .trailingDelimiter(random.nextBoolean());
        }
        return Layout.of(
                format.build(),
                List.of(
                        Sample.builder("first", "text").width(fixed ? 4 : null).build(),
                        Sample.builder("amount", "decimal(12,2)")
                                .width(fixed ? 12 : null)
                                .build(),
                        Sample.builder("last", "text").width(fixed ? 3 : null).build()));
    }

    private static String text(Random random) {
        return random.nextInt(8) == 0
                ? null
                : random.ints(random.nextInt(4), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining());
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
