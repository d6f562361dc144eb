package io.batchgate.validator;

import static io.batchgate.message.Language.ENGLISH;
import static io.batchgate.validator.Sample.bytes;
import static io.batchgate.validator.Sample.column;
import static io.batchgate.validator.Sample.key;
import static io.batchgate.validator.Sample.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.NumberStyle;
import io.batchgate.validator.rows.RowCounts;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a feed can ask for beyond plain delimited fields. */
class FeedSettingsTest {
    private static final Column ID = column("id", "integer");
    private static final Column ADDED = Sample.builder("added", "integer")
            .since(LocalDate.of(2019, 6, 20))
            .required(true)
            .build();
    private static final Column DROPPED =
            Sample.builder("dropped", "text").until(LocalDate.of(2019, 6, 19)).build();

    static Stream<Arguments> goodFiles() {
        return Stream.of(
                good("trailing delimiter", trailing("1|a|1|\r\n|||\n2|||\n"), "1|a|1.00", "2|NULL|NULL"),
                good(
                        "trailing delimiter, but not after the header",
                        trailing("id|holder|balance\n1|a|1|\n").header(),
                        "1|a|1.00"),
                good(
                        "widths in bytes",
                        fixed("01张三  1.5\n02Bo   -3  \n".getBytes(Charset.forName("GBK")), "GBK"),
                        "01|张三|1.50",
                        "02|Bo|-3.00"),
                good(
                        "widths in UTF-8 bytes",
                        fixed("01张 a1.5 \r\n           \n02         \n".getBytes(UTF_8), "UTF-8"),
                        "01|张 a|1.50",
                        "02|NULL|NULL"),
                good(
                        "widths in EBCDIC",
                        fixed("01 a      1\n".getBytes(Charset.forName("IBM037")), "IBM037"),
                        "01| a|1.00"),
                good(
                        "widths in characters",
                        fixed("01𠮷三三三三   1\n".getBytes(UTF_8), "UTF-8")
                                .format(format -> format.fixed(Format.Unit.CHARACTERS)),
                        "01|𠮷三三三三|1.00"),
                good(
                        "a fixed header below a title",
                        fixed("Report\nIDHoldeBal\n01a       1\n".getBytes(UTF_8), "UTF-8")
                                .header(),
                        "01|a|1.00"),
                good(
                        "half a character at a field's end, stripped",
                        fixed("01\u00d5\u00c5ab\u00c81234\n".getBytes(StandardCharsets.ISO_8859_1), "GBK")
                                .format(format -> format.stripsDamage(true)),
                        "01|张ab|1234.00"),
                good(
                        "a decimal comma",
                        styled("1.234,50\n-,5\n1.234\n12.34.567\n", ",", "."),
                        "1234.50",
                        "-0.50",
                        "1234.00",
                        "1234567.00"),
                good(
                        "groups apart by any space",
                        styled("1 234,5\n1\u00a0234\u202f567\n", ",", " "),
                        "1234.50",
                        "1234567.00"),
                good(
                        "trim and half-width",
                        text("1|\u3000ＡＢ１\t|\u3000１．５\n")
                                .format(format -> format.trim(true).halfWidth(true)),
                        "1|AB1|1.50"),
                good(
                        "a column's own cleansing wins",
                        text(" a | b \n")
                                .format(format -> format.trim(true))
                                .columns(
                                        column("a", "text"),
                                        Sample.builder("b", "text").trim(false).build()),
                        "a| b "),
                good(
                        "what trim empties is NULL, or a blank line",
                        text("1|  |1\n | | \n").format(format -> format.trim(true)),
                        "1|NULL|1.00"),
                good("a customer called Total", text("1|a|1\n2|Total|5\n"), "1|a|1.00", "2|Total|5.00"),
                good("a sum by chance", text("1|a|1\n2|b|1\n"), "1|a|1.00", "2|b|1.00"),
                good("a line of spaces is blank", text("1|a|1\n \t \n"), "1|a|1.00"),
                good(
                        "match",
                        text("AB12\n")
                                .columns(Sample.builder("v", "text")
                                        .match("[A-Z]{2}\\d+")
                                        .build()),
                        "AB12"),
                good("a column from its since", dated("1|5\n"), "1|NULL|5"),
                good("a column up to its until", dated("1|x\n").on("2019-06-19"), "1|x|NULL"),
                good("dated columns under a header", dated("added|id\n5|1\n").header(), "1|NULL|5"),
                good(
                        "a new column",
                        text("id,Branch,holder,balance\n1,007,a,1\n").csv().drifting(),
                        "1|a|1.00|007"));
    }

    static Stream<Arguments> badFiles() {
        return Stream.of(
                bad("no trailing delimiter", trailing("1|a|1\n"), "trailing-delimiter: false", "field-count 1"),
                bad(
                        "an empty last field is no trailing delimiter",
                        trailing("1|a|\n"),
                        "empty last field",
                        "field-count 1"),
                bad("a short record", fixed("01a\n".getBytes(UTF_8), "GBK"), "3 bytes instead of 11", "field-count 1"),
                bad(
                        "padded by characters",
                        fixed("01张       1\n".getBytes(UTF_8), "UTF-8"),
                        "fixed: characters",
                        "field-count 1"),
                bad(
                        "a width that splits a character",
                        fixed("01abcd张 1\n".getBytes(UTF_8), "UTF-8"),
                        "not UTF-8",
                        "bad-encoding 1 holder"),
                bad(
                        "half a GBK character at a field's end",
                        fixed("01abcd\u00c8@234\n".getBytes(StandardCharsets.ISO_8859_1), "GBK"),
                        "not GBK",
                        "bad-encoding 1 holder"),
                bad(
                        "data where a fixed header belongs",
                        fixed("01a       1\n".getBytes(UTF_8), "UTF-8").header(),
                        "header: false",
                        "bad-header 1"),
                bad(
                        "a point that is no group",
                        styled("1.5\n0.123\n1.234.\n", ",", "."),
                        "'1.234,56'",
                        "bad-value 1 v",
                        "bad-value 2 v",
                        "bad-value 3 v"),
                bad(
                        "a decimal point where a comma is due",
                        styled("1.5\n", ",", null),
                        "decimal-mark",
                        "bad-value 1 v"),
                bad(
                        "too many decimals, as sent",
                        styled("1,005\n", ",", null),
                        "'1,005' has 3 decimals",
                        "bad-value 1 v"),
                bad("outer spaces", text(" abc\n").columns(column("v", "varchar(3)")), "trim: true", "bad-value 1 v"),
                bad("full-width digits", text("1|a|１２\n"), "half-width: true", "bad-value 1 balance"),
                bad("a spelling of NULL", text("1|a|N/A\n"), "nulls: [\"N/A\"]", "bad-value 1 balance"),
                bad(
                        "part of a match",
                        text("AB12x\n")
                                .columns(Sample.builder("v", "text")
                                        .match("[A-Z]{2}\\d+")
                                        .build()),
                        "does not match",
                        "bad-value 1 v"),
                bad(
                        "a value too long for its expression",
                        text("ab".repeat(500_000) + "\n")
                                .columns(Sample.builder("v", "text")
                                        .match("(a|b)*c")
                                        .build()),
                        "does not match",
                        "bad-value 1 v"),
                bad("another date's layout", dated("1|x|5\n"), "since and until", "field-count 1"),
                bad(
                        "another date's heading",
                        dated("id|dropped|added\n").header().drifting(),
                        "since and until",
                        "bad-header 1 dropped"),
                bad(
                        "a total row",
                        text("1|a|1.5\n".repeat(9000) + "|合计|13500\n\n").maxBadRows("5"),
                        "total-row: load",
                        "bad-value 9001 balance"),
                bad("quotes that the feed lacks", text("1|\"a\"|\"1\"\n"), "quote: ", "bad-value 1 balance"),
                bad("a spreadsheet's first line", text("sep=|\n1|a|1\n"), "spreadsheet", "field-count 1"),
                bad(
                        "a header that ends in CR",
                        text("id,holder,balance\r1,a,1\r").csv(),
                        "terminator: ",
                        "bad-header 1"),
                bad("a new column twice", text("id,holder,balance,x,X\n").csv().drifting(), "twice", "bad-header 1 x"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("goodFiles")
    void reads(String title, Sample sample, List<String> rows) throws Exception {
        Sample.Outcome outcome = sample.read();
        assertThat(outcome.verdict().problems()).isEmpty();
        assertThat(outcome.rows()).isEqualTo(rows);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badFiles")
    void rejects(String title, Sample sample, String says, List<String> places) throws Exception {
        Sample.Outcome outcome = sample.read();
        assertThat(outcome.places()).isEqualTo(places);
        assertThat(outcome.messages()).contains(says);
        assertThat(outcome.verdict().accepted()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"1,false", "2,true", "49.9%,false", "50%,true"})
    void badRowsWithinTheLimitAreLeftOutAndStillCounted(String limit, boolean accepted) throws Exception {
        Sample.Outcome outcome = text("1|1,5\n1|2\n2|0,001\n3|4\n")
                .columns(key("id", "integer"), column("v", "decimal(9,2)"))
                .format(format -> format.numbers(new NumberStyle(",", null)))
                .maxBadRows(limit)
                .control("rows=4\nsum.v=7.501")
                .read();
        assertThat(outcome.verdict().accepted()).isEqualTo(accepted);
        assertThat(outcome.verdict().rows()).isEqualTo(new RowCounts(4, 2, 2, 0));
        assertThat(outcome.places()).containsExactly("duplicate-key 2 id", "bad-value 3 v");
        assertThat(outcome.rows()).containsExactly("1|1.50", "3|4.00");
    }

    @Test
    void countsWhatItStripsAndKeepsARejectAsItWasSent() throws Exception {
        Sample.Outcome outcome = bytes("1|a\0b\u00e4\u00b8|1\u00ff\n2|\0c|x\n")
                .format(format -> format.stripsDamage(true))
                .read();
        assertThat(outcome.rows()).containsExactly("1|ab|1.00");
        assertThat(outcome.verdict().stripped()).isEqualTo(4);
        assertThat(outcome.places()).containsExactly("bad-value 2 balance");
        assertThat(outcome.rejectTexts()).containsExactly("2|\0c|x");
    }

    @Test
    void recordsNewColumnsAndCodes() throws Exception {
        Sample.Outcome outcome = text("currency,extra\n" + "CNY,\n".repeat(9000) + "EUR,\n,x\nJPY,\n".repeat(9000))
                .csv()
                .columns(Sample.builder("currency", "text")
                        .values(List.of("CNY"))
                        .build())
                .drifting()
                .read();
        assertThat(outcome.verdict().accepted()).isTrue();
        assertThat(outcome.verdict().drift())
                .extracting(Drift::kind, each -> each.column().render(ENGLISH), Drift::line)
                .containsExactly(
                        tuple(Drift.Kind.NEW_COLUMN, "extra", 1L), tuple(Drift.Kind.NEW_CODE, "currency", 9002L));
        assertThat(outcome.verdict().drift().get(1).message().render(ENGLISH)).contains("18000 rows", "'EUR', 'JPY'");
    }

    private static Sample trailing(String text) {
        return text(text).format(format -> format.trailingDelimiter(true));
    }

    private static Sample fixed(byte[] bytes, String encoding) {
        return bytes(bytes)
                .encoding(encoding)
                .format(format -> format.fixed(Format.Unit.BYTES))
                .columns(
                        Sample.builder("id", "text").width(2).build(),
                        Sample.builder("holder", "text").width(5).build(),
                        Sample.builder("balance", "decimal(6,2)").width(4).build());
    }

    private static Sample styled(String text, String decimalMark, String grouping) {
        return text(text)
                .columns(column("v", "decimal(12,2)"))
                .format(format -> format.numbers(new NumberStyle(decimalMark, grouping)));
    }

    private static Sample dated(String text) {
        return text(text).columns(ID, DROPPED, ADDED);
    }

    private static Arguments good(String title, Sample sample, String... rows) {
        return arguments(title, sample, List.of(rows));
    }

    private static Arguments bad(String title, Sample sample, String says, String... places) {
        return arguments(title, sample, says, List.of(places));
    }
}
