package io.batchgate.validator;

import static io.batchgate.validator.Sample.bytes;
import static io.batchgate.validator.Sample.column;
import static io.batchgate.validator.Sample.key;
import static io.batchgate.validator.Sample.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnBuilder;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowCounts;
import io.batchgate.validator.rows.RowSource;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FormatsTest {
    private static final String CLEAN = "001|Ann|10.50\n002|Bo|-3.00\n";
    private static final String[] ROWS = {"001|Ann|10.50", "002|Bo|-3.00"};
    private static final String MARK = "\ufeff";

    static Stream<Arguments> goodFiles() {
        Column headed = new ColumnBuilder("amount", ColumnType.parse("integer"))
                .heading("金额 (元)")
                .build();
        return Stream.of(
                good("clean", text(CLEAN), ROWS),
                good(
                        "mark, CRLF, blank lines, 0x1A",
                        text(MARK + "001|Ann|10.50\r\n\r\n002|Bo|-3.00\r\n||\r\n\u001a")
                                .unproven(),
                        ROWS),
                good("no last line end, proven whole", text(CLEAN.strip()), ROWS),
                good("a mark or 0x1A inside is data", text("1|" + MARK + "\u001a|1\n"), "1|" + MARK + "\u001a|1.00"),
                good("a lone CR is data", text("1|a\rb|1\n"), "1|a\rb|1.00"),
                good("GBK that ends in | and \\", text("1|東億|1\n2|錦|2\n").encoding("GBK"), "1|東億|1.00", "2|錦|2.00"),
                good(
                        "the same with quotes on",
                        text("1|\"東\"|1\n2|億|2\n").encoding("GBK").quote("\""),
                        "1|東|1.00",
                        "2|億|2.00"),
                good("GB18030 with a mark", text(MARK + "1|𠮷㐀|1\n").encoding("GB18030"), "1|𠮷㐀|1.00"),
                good("Shift_JIS", text("1|ポ表ｱ|1\n").encoding("Shift_JIS"), "1|ポ表ｱ|1.00"),
                good("UTF-16 with a line feed's byte", text("1|上ਊ|1\r\n").encoding("UTF-16"), "1|上ਊ|1.00"),
                good("UTF-16LE with a mark", text(MARK + CLEAN).encoding("UTF-16LE"), ROWS),
                good("UTF-16 and a one-byte 0x1A", bytes("a\0|\0|\0\n\0\u001a").encoding("UTF-16LE"), "a|NULL|NULL"),
                good("UTF-32LE with a mark", text(MARK + CLEAN).encoding("UTF-32LE"), ROWS),
                good("EBCDIC", text(CLEAN).encoding("IBM037"), ROWS),
                good("stateful", text("1|万円|1\n2|日本|2\n").encoding("ISO-2022-JP"), "1|万円|1.00", "2|日本|2.00"),
                good(
                        "two invisible characters",
                        text(CLEAN.replace("|", "\u001b\u001c")).delimiter("\u001b\u001c"),
                        ROWS),
                good("NUL as the delimiter", text(CLEAN.replace("|", "\0")).delimiter("\0"), ROWS),
                good("a wide delimiter", text("1｜，｜1\n").delimiter("｜").encoding("GBK"), "1|，|1.00"),
                good("|+| around a bar", text("1|+|a|b||+|1\n").delimiter("|+|"), "1|a|b||1.00"),
                good(
                        "own terminator",
                        text("1|a\nb|1\u00022|c|2\u0002").terminator("\u0002"),
                        "1|a\nb|1.00",
                        "2|c|2.00"),
                good(
                        "a terminator that begins with the delimiter",
                        text(CLEAN.replace("\n", "|\n")).terminator("|\n"),
                        ROWS),
                good("backslashes and quotes are data", text("\\.|\"x\"\t\\N|1\n"), "\\.|\"x\"\t\\N|1.00"),
                good("spaces are kept", text("1| a |1\n"), "1| a |1.00"),
                good(
                        "spreadsheet",
                        text("Deposits,,\r\n,,\r\n Balance ,ID,Holder\r\n1,1,\"a, \"\"b\"\"\nc\"\r\n\"\",2,\"\"\r\n")
                                .csv(),
                        "1|a, \"b\"\nc|1.00",
                        "2||NULL"),
                good(
                        "a mark before a quote",
                        text(MARK + "\"id\",holder,balance\n1,a,1\n").csv(),
                        "1|a|1.00"),
                good("a wide quote", text("1|“a|““”“|1\n").quote("“"), "1|a|“”|1.00"),
                good("nulls", text("?;\"?\";\"?\"\n1; ?; ? \n").delimiter(";").nulls("?"), "NULL|?|NULL", "1| ?|NULL"),
                good("a heading", text("金额 (元),id\n5,a\n").csv().columns(column("id", "text"), headed), "a|5"),
                good("one column below a title", text("Report\nID\n7\n").csv().columns(column("id", "integer")), "7"),
                good("columns from the header", text("Title\nA,b\n01,\n").csv().columns(), "01|NULL"),
                good("one column from the header", text("A\n01\n02\n").csv().columns(), "01", "02"),
                good("an empty increment", text("").csv().incremental()),
                good(
                        "an empty full file, allowed",
                        text("id,holder,balance\n").csv().allowEmpty()),
                good("a record at the limit", text("1|a|1\n2|b|2").recordSize(5), "1|a|1.00", "2|b|2.00"),
                good(
                        "keys that differ only in where they split",
                        text("a|bc\nab|c\n").columns(key("x", "text"), key("y", "text")),
                        "a|bc",
                        "ab|c"),
                good("rows without blank lines", text(CLEAN + "\n").control("rows=2"), ROWS),
                good("rows with blank lines", text(CLEAN + "\n").control("rows=3"), ROWS),
                good("a total", text(CLEAN).control("sum.BALANCE=7.5"), ROWS));
    }

    static Stream<Arguments> badFiles() {
        Column required = new ColumnBuilder("v", ColumnType.TEXT).required(true).build();
        return Stream.of(
                bad("truncated in the last value", text("1|a|1\n2|b|12").unproven(), "truncated", "unterminated 2"),
                bad(
                        "truncated after the header",
                        text("id,holder,balance").csv().incremental().unproven(),
                        "truncated",
                        "unterminated 1"),
                bad(
                        "half a character eats a delimiter",
                        bytes("1|a|1\n2|Ö|2\n").encoding("GBK"),
                        "half a GBK",
                        "field-count 2"),
                bad(
                        "half a character before the line end",
                        bytes("1|a|\u00810\n2|b|x\n").encoding("GB18030"),
                        "not GB18030",
                        "bad-encoding 1 balance",
                        "bad-value 2 balance"),
                bad(
                        "half a pair before the line end",
                        bytes("\0a\0|\0|Ø\0\0\n\0b\0\n").encoding("UTF-16BE"),
                        "UTF-16BE",
                        "bad-encoding 1 balance",
                        "field-count 2"),
                bad("GBK as UTF-8", bytes("1|a|1\n2|ÕÅÈý|2\n"), "not UTF-8", "bad-encoding 2 holder"),
                bad("an overlong form", bytes("1|À\u0080|1\n"), "not UTF-8", "bad-encoding 1 holder"),
                bad("a surrogate in UTF-8", bytes("1|í\u00a0\u0080|1\n"), "not UTF-8", "bad-encoding 1 holder"),
                bad(
                        "a byte that the code page lacks",
                        bytes("1|\u0081|1\n").encoding("windows-1252"),
                        "windows-1252",
                        "bad-encoding 1 holder"),
                bad(
                        "UTF-8's mark in GBK",
                        bytes((MARK + CLEAN).getBytes(UTF_8)).encoding("GBK"),
                        "encoding: UTF-8",
                        "bad-encoding 1"),
                bad("NUL", text("1|a\0b|1\n"), "'a\\x00b' has a NUL", "bad-value 1 holder"),
                bad("a delimiter in the data", text("1|a|1\n2|a|b|2\n"), "4 fields instead of 3", "field-count 2"),
                bad("a trailing delimiter", text("1|a|1|\n"), "trailing-delimiter: true", "field-count 1"),
                bad("another delimiter", text("1\u0001a\u00011\n"), "delimiter: \"\\x01\"", "field-count 1"),
                bad("another terminator", text("1|a|1\r2|b|2\r"), "terminator: \"\\r\"", "field-count 1"),
                bad("an undeclared header", text("ID|Holder|Balance\n"), "header: true", "bad-value 1 balance"),
                bad(
                        "lines inside quotes count",
                        text("id,holder,balance\n1,\"a\nb\",1\n\n2,c,x\n").csv(),
                        "'x'",
                        "bad-value 5 balance"),
                bad("own terminators are lines", text("1|a\n|1~2|b|x~").terminator("~"), "'x'", "bad-value 2 balance"),
                bad(
                        "a stray quote spoils one row",
                        text("1,5\" disk,1\n2,b,x\n").delimiter(","),
                        "double each quote",
                        "bad-value 1 holder",
                        "bad-value 2 balance"),
                bad(
                        "text after a quote",
                        text("1,\"a\"b,1\n").delimiter(","),
                        "after its closing quote",
                        "bad-value 1 holder"),
                bad(
                        "an unclosed quote",
                        text("1,a,1\n2,\"b,2\n3,c,3\n").delimiter(","),
                        "never closed",
                        "unterminated 2",
                        "bad-value 2 holder"),
                bad(
                        "an unclosed quote in a long file",
                        text("1,\"a,1\n" + "2,b,2\n".repeat(9)).delimiter(",").recordSize(20),
                        "field 2 is not closed",
                        "too-large 1"),
                bad(
                        "a record past the limit",
                        text("1|a|x\n2|bb|2\n").recordSize(5),
                        "5 bytes",
                        "too-large 2",
                        "bad-value 1 balance"),
                bad("a new column", text("id,holder,balance,branch\n").csv(), "'branch'", "bad-header 1 branch"),
                bad(
                        "a misspelled column",
                        text("id,holder,balanse\n").csv(),
                        "did you mean 'balance'",
                        "bad-header 1 balanse",
                        "bad-header 1 balance"),
                bad("a repeated column", text("id,holder,balance,ID\n").csv(), "twice", "bad-header 1 id"),
                bad("no header", text("1,a,1\n").csv(), "header: false", "bad-header 1"),
                bad(
                        "a header with another delimiter",
                        text("id;holder;balance\n1;a;1\n").csv(),
                        "delimiter: \";\"",
                        "bad-header 1"),
                bad("the same without columns", text("a;b\n1;2\n").csv().columns(), "delimiter: \";\"", "bad-header 1"),
                bad("a reserved heading", text("a,ETL_DATE\n").csv().columns(), "etl_date", "bad-header 1 ETL_DATE"),
                bad("an empty heading", text("a,b,\n").csv().columns(), "trailing-delimiter", "bad-header 1"),
                bad(
                        "a missing value",
                        text("1|\n2|?\n").nulls("?").columns(column("id", "text"), required),
                        "'?' means NULL",
                        "bad-value 1 v",
                        "bad-value 2 v"),
                bad(
                        "two bad values",
                        text("x|z\n").columns(column("a", "date"), column("b", "boolean")),
                        "'z'",
                        "bad-value 1 a",
                        "bad-value 1 b"),
                bad(
                        "equal keys, spelled apart",
                        text("1.0\n2\n+01\n").columns(key("id", "decimal(30,2)")),
                        "already on line 1",
                        "duplicate-key 3 id"),
                bad(
                        "a bad row still has its key",
                        text("1|x\n1|2\n|3\n").columns(key("id", "text"), column("v", "integer")),
                        "part of the key",
                        "bad-value 1 v",
                        "duplicate-key 2 id",
                        "bad-value 3 id"),
                bad("an empty full file", text("\n\n"), "allow-empty", "empty-file"),
                bad(
                        "the header counted as a row",
                        text("id,holder,balance\n1,a,1\n").csv().control("rows=2"),
                        "do not count the header",
                        "row-count-mismatch"),
                bad("a cent off", text(CLEAN).control("sum.balance=7.51"), "adds up to 7.50", "total-mismatch balance"),
                bad(
                        "bad rows are in the total",
                        text("1|a|1.005\n2|b|2\n").control("sum.balance=3.005"),
                        "3 decimals",
                        "bad-value 1 balance"),
                bad(
                        "a total that cannot be known",
                        text("1|a|x\n").control("sum.balance=1"),
                        "leaves out 1 bad record",
                        "total-mismatch balance",
                        "bad-value 1 balance"),
                bad("a total of text", text(CLEAN).control("sum.holder=1"), "'balance'", "bad-control"),
                bad("a total of no column", text(CLEAN).control("sum.amount=1"), "'amount'", "bad-control"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("goodFiles")
    void reads(String title, Sample sample, List<String> rows) throws Exception {
        Sample.Outcome outcome = sample.read();

        assertThat(outcome.verdict().problems()).isEmpty();
        assertThat(outcome.verdict().accepted()).isTrue();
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

    @Test
    void countsRowsAndKeepsTheTextOfBadOnes() throws Exception {
        Sample.Outcome outcome = text("id,holder,balance\r\n1,a,1\r\n\r\n2,\"b\"\"\",oops\r\n3,c,3\r\n")
                .csv()
                .read();

        assertThat(outcome.verdict().rows()).isEqualTo(new RowCounts(3, 2, 1, 1));
        assertThat(outcome.rejectTexts()).containsExactly("2,\"b\"\"\",oops");
        assertThat(outcome.rows()).containsExactly("1|a|1.00", "3|c|3.00");
    }

    @Test
    void takesColumnsFromTheHeaderInLowerCase() throws Exception {
        RowSource rows = text(" Name ,账号\n").csv().columns().file().goodRows(new RowCounts(0, 0, 0, 0));

        assertThat(rows.columns())
                .containsExactly(
                        Sample.builder("name", "text").headerPosition(1).build(),
                        Sample.builder("账号", "text").headerPosition(2).build());
    }

    private static Arguments good(String title, Sample sample, String... rows) {
        return arguments(title, sample, List.of(rows));
    }

    private static Arguments bad(String title, Sample sample, String says, String... places) {
        return arguments(title, sample, says, List.of(places));
    }
}
