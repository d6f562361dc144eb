package io.batchgate.validator.infer;

import static io.batchgate.message.Language.CHINESE;
import static io.batchgate.message.Language.ENGLISH;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.batchgate.message.Message;
import io.batchgate.validator.ReadLimits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class InferTest {
    private static final ReadLimits LIMITS = new ReadLimits(1 << 20, Path.of("."));

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            1 22 -3 => type: integer
            1 123456789 => type: bigint
            7 007 => type: varchar(16)
            6222021234567890123 => type: varchar(64)
            +4930123 +4930124 => type: varchar(16)
            1.5 -20.25 3 => decimal(18,2)
            000012.50 => decimal(18,2)
            01.10 02.20 => type: varchar(16)
            12345678901234567.891 => decimal(24,3)
            1.2E+17 => type: varchar(16)
            1,5 2,05 => decimal-mark: ","
            1.234,50 7,00 => grouping: "."
            1,234.50 7 => grouping: ","
            1.234 5.678 => does not show whether their separator
            1,234 => does not show whether their separator
            1.234 0.678 => decimal(18,3)
            20190620 99991231 => type: date
            20190620 20190631 => type: bigint
            20190620 45120101 => type: bigint
            20190620 00000000 => type: date, nulls: ["00000000"] }
            12 00000000 => type: varchar(16)
            2019-06-20T12:30:45 2019-06-21T00:00 => type: timestamp
            20/06/2019 01/02/2019 => pattern: "dd/MM/yyyy"
            6/20/2019 1/2/2019 => pattern: "M/d/yyyy"
            03/06/2019 01/02/2019 => is dd/MM/yyyy or MM/dd/yyyy
            930101 981231 => two-digit year
            true FALSE => type: boolean
            Y N => type: varchar(16)
            t f => varchar(16) }  # if t and f
            1E5 2E3 => may be codes
            (3) 4 => may be codes
            12- 7 => may be codes
            1.1 1.10 => lists or codes
            101,102 103,104,105 => lists or codes
            1.50 NULL => nulls: ["NULL"]
            """)
    void typesAColumn(String values, String expected) throws Exception {
        assertThat(draft("id|value\n1|" + values.replace(" ", "\n1|") + "\n")
                        .toYaml(ENGLISH)
                        .replace("{ name: id, type: integer }", ""))
                .contains(expected);
    }

    static Stream<Arguments> formats() {
        return Stream.of(
                arguments("a|+|1|+|x|y\nb|+||+|z\n", "delimiter: \"|+|\"", 3),
                arguments("a\u001b\u001c1\nb\u001b\u001c2\n", "delimiter: \"\\x1B\\x1C\"", 2),
                arguments("a||1||x\nb||2||y\n", "delimiter: \"||\"", 3),
                arguments("a|1||x\nb|2||y\n", "delimiter: \"|\"", 4),
                arguments("a|+441\nb|+442\n", "delimiter: \"|\"", 2),
                arguments("a;1,5;2,5\nb;2,5;3,5\n", "delimiter: \";\"", 3),
                arguments("id,tags\n1,a;b\n2,c;d\n", "delimiter: \",\"", 2),
                arguments("\"a;b\",1\n\"c;d\",2\n", "delimiter: \",\"", 2),
                arguments("a|1|\nb|2|\n", "trailing-delimiter: true", 2),
                arguments("name|n\na|1|\nb|2|\n", "trailing-delimiter: true", 2),
                arguments("name|n|note\na|1|\nb|2|\n", "name: note", 3),
                arguments("\"a\"|1\n\"b|c\"|2\n", "quote: \"\\\"\"", 2),
                arguments("5\" disk,1\nb,2\n", "quote: none", 2),
                arguments("a,1\rb,2\r", "terminator: \"\\r\"", 2),
                arguments("Daily report\n\nName,Net (EUR)\na,1\n", "heading: \"Net (EUR)\"", 2),
                arguments("etl_date,${HOME}\n1,2\n", "heading: \"$${HOME}\"", 2),
                arguments("name,city\nAda,London\n", "header: true", 2),
                arguments("Ada,London\nBob,Paris\n", "read as data", 2),
                arguments("id,name\n", "allow-empty: true", 2),
                arguments(
                        "H|CBS|20190620|7\nA|10.00\nB|20.50\nT|2|30.50\n", "header-record: \"H|{source}|{date}|*\"", 2),
                arguments("A|x|10.00\nB|y|20.50\nT|2|30.50\n", "trailer-record: \"T|{rows}|{sum.column_3}\"", 3),
                arguments("HDR20190620\nA|1\nB|7\nTRL0000004\n", "trailer-record: \"TRL{lines}\"", 2),
                arguments("name,amount\na,1.50\nb,2.00\nTotal,3.50\n", "trailer-record: \"Total,{sum.amount}\"", 2),
                arguments("A|x|10.00\nB|y|20.50\nT|z|7.00\n", "last record is read as data", 3),
                arguments("id,note\n--,----\nA1,x\n\n(1 rows affected)\n", "rows +affected", 2),
                arguments("Export,28 Feb 2023\nid,note\n1,x\n2,y\n", "ignore: [\"Export,", 2),
                arguments("1|a\\|b\n2|c\\\nd\n", "escape: backslash", 2),
                arguments("1\tC:\\temp\n2\tC:\\new\n", "\"\\t\"\ncolumns", 2),
                arguments("1\tcorp\\tom\n2\tx\n", "Backslashes are read as data", 2),
                arguments("1\ta\\tb\n2\tc\n\\.\n", "escape: backslash", 2),
                arguments("H*{1}|20190620\nA|1|x\nB|2|y\n", "header-record: \"H\\\\*\\\\{*|{date}\"", 3),
                arguments(
                        "\"a|b\"|2019-06-20\nc|2019-06-21\nd|2019-06-22\nend|2019-06-23\n",
                        "quote: \"\\\"\"\ncolumns",
                        2),
                arguments("\"a\",\"1.50\"\n\"NA\",\"NA\"\n\"b\",\"2.25\"\n", "(18,2)\", nulls: [NA] }", 2),
                arguments("amount\n1.50\n", "No delimiter", 1),
                arguments("country,n\nNA,1\nDE,NA\n", "integer except for 'NA'", 2));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void findsTheFormat(String sample, String expected, int columns) throws Exception {
        Draft draft = draft(sample);
        assertThat(draft.toYaml(ENGLISH)).contains(expected);
        assertThat(draft.layout().columns()).hasSize(columns);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "7|a|43|9.94\nt|1|7|5.07\n",
                "a|1|5.00\nt|1|5.00\n",
                "7|2|1.87|1\nb|2|3.48|x\nt|2|6.14|1\n",
                "H|CBS|20190620\nA|x|10.00\nT|z|7.00\n",
                "H|CBS|20190620\nA|x|10.00\nB|y|3.00\nTotal SA|z|7.00\n"
            })
    void keepsALastRowThatOnlyResemblesATrailer(String sample) throws Exception {
        Draft draft = draft(sample);
        assertThat(draft.layout().format().records().trailer()).isNull();
        assertThat(draft.toYaml(ENGLISH)).contains("last record is read as data");
        assertThat(draft.toYaml(ENGLISH).contains("\ntotal-row: load\n")).isEqualTo(!sample.startsWith("H"));
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                arguments("\n\n", "empty"),
                arguments("a|1,5\nb|2,5\nc|3,5|x\n", "line 3: the record has 3 fields"),
                arguments("1|a|x\n2|b|y\n3|c\n", "line 3: the record has 2 fields"),
                arguments("1|a\n2|b\n3\n", "line 3: the record has 1 field"),
                arguments("1, \"soap\",3\n2, \"tea\",4\n", "the quotes"),
                arguments("1| \"soap\"|3\n2| \"tea\"|4\n", "field 2 stand in quotes"),
                arguments("id,id\n1,2\n", "two columns have the heading"),
                arguments("id,,n\n1,2,3\n", "field 2 of the header is empty"),
                arguments("\"a\",1\n\"b\",2\n\"c,3\n", "line 3: the quotes"),
                arguments("a\0|\0001\0\n\0", "--encoding"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void saysWhyNoFeedFits(String sample, String message) {
        assertThatThrownBy(() -> draft(sample))
                .isInstanceOf(SampleException.class)
                .hasMessageContaining(message);
    }

    @Test
    void writesEachNoteAsOneCommentLineInTheReadersLanguage() throws Exception {
        Draft draft = draft("a|\nb|\n");
        assertThat(draft.toYaml(CHINESE)).contains("# 每条记录都以分隔符结尾");
        Message lines = Message.lines(List.of("one", "two"));
        assertThat(new Draft(draft.layout(), List.of(lines), Map.of("column_1", lines)).toYaml(ENGLISH))
                .startsWith("# one two\nformat:")
                .endsWith("}  # one two\n");
    }

    @Test
    void marksASamplesHeadingAsSensitive() {
        assertThatThrownBy(() -> draft("name,name\n1,2\n")).hasMessage("sample: two columns have the heading #2");
    }

    @Test
    void neverGuessesAnEncoding() throws Exception {
        Charset chinese = Charset.forName("GBK");
        byte[] sample = ("a|1\n".repeat(100_000) + "張億|2.25\n").getBytes(chinese);
        assertThatThrownBy(() -> draft(sample, null))
                .hasMessageContaining("line 100001")
                .hasMessageContaining("--encoding");
        assertThat(draft(sample, chinese).toYaml(ENGLISH)).contains("encoding: GBK", "decimal(18,2)");
        assertThat(draft("\uFEFFa\t1\n".getBytes(StandardCharsets.UTF_16LE), null)
                        .toYaml(ENGLISH))
                .contains("UTF-16LE");
    }

    @Test
    void fitsAllSamples() throws Exception {
        Draft draft = SampleDrafter.draft(
                List.of(file("id|n\nA|1\nEOF\n"), file("id|n\nB|2.25\nC|3\nEOF\n"), file("id|n\nEOF\n")), null, LIMITS);

        assertThat(draft.toYaml(ENGLISH)).contains("decimal(18,2)", "allow-empty: true", "trailer-record: EOF");
        assertThatThrownBy(() -> SampleDrafter.draft(List.of(file("id|n\nA|1\n"), file("n|id\n1|A\n")), null, LIMITS))
                .hasMessageContaining("header differs");
    }

    @Property(seed = "20190621", tries = 1000)
    void anyTextGivesADraftOrAMessage(@ForAll long seed) throws IOException {
        List<String> pieces = List.of(
                "|", ",", ";", "\n", "\n", "\r", "\"", "'", " ", "1", "0", ".", "-", "+", "id", "NA", "é", "\u001a",
                "\t");
        String sample = new Random(seed)
                .ints(Math.floorMod(seed, 24), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
        try {
            assertThat(draft(sample).layout().columns()).isNotEmpty();
        } catch (SampleException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
    }

    private static Draft draft(String sample) throws IOException, SampleException {
        return draft(sample.getBytes(UTF_8), null);
    }

    private static Draft draft(byte[] sample, @Nullable Charset encoding) throws IOException, SampleException {
        return SampleDrafter.draft(List.of(file(sample)), encoding, LIMITS);
    }

    private static SampleFile file(String sample) {
        return file(sample.getBytes(UTF_8));
    }

    private static SampleFile file(byte[] sample) {
        return new SampleFile("sample", () -> new ByteArrayInputStream(sample), "CBS", LocalDate.of(2019, 6, 20));
    }
}
