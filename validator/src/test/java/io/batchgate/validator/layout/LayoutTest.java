package io.batchgate.validator.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LayoutTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text               | text
            VARCHAR( 32 )      | varchar(32)
            decimal(18, 2)     | decimal(18,2)
            decimal(38)        | decimal(38,0)
            timestamp          | timestamp
            """)
    void spellsTypes(String written, String spelled) {
        assertThat(ColumnType.parse(written)).hasToString(spelled);
    }

    static Stream<Arguments> faults() {
        Column id = Column.of("id", ColumnType.TEXT);
        Column headedId =
                new ColumnBuilder("other", ColumnType.TEXT).heading(" ID").build();
        Format withHeader =
                new FormatBuilder().encoding(UTF_8).delimiter("|").header(true).build();
        return Stream.of(
                fault("type", "the types are", () -> ColumnType.parse("float")),
                fault("type", "in quotes", () -> ColumnType.parse("decimal(18")),
                fault("type", "1 to 38", () -> ColumnType.parse("decimal(39,2)")),
                fault("type", "no larger", () -> ColumnType.parse("decimal(2,3)")),
                fault("type", "length", () -> ColumnType.parse("varchar")),
                fault("type", "no size", () -> ColumnType.parse("integer(4)")),
                fault("encoding", "guesses", () -> format("x-JISAutoDetect", "|", null, null)),
                fault("delimiter", "empty", () -> format("UTF-8", "", null, null)),
                fault("delimiter", "does not exist in ISO-8859-1", () -> format("ISO-8859-1", "｜", null, null)),
                fault("delimiter", "line end", () -> format("UTF-8", "|\n", null, null)),
                fault("delimiter", "terminator", () -> format("UTF-8", "|+|", "+", null)),
                fault("delimiter", "terminator", () -> format("UTF-8", "|", "||", null)),
                fault("terminator", "empty", () -> format("UTF-8", "|", "", null)),
                fault("quote", "delimiter", () -> format("UTF-8", "|", null, "|")),
                fault("quote", "one character", () -> format("UTF-8", "|", null, "''")),
                fault("name", "needs a name", () -> Column.of(" ", ColumnType.TEXT)),
                fault("name", "reserved", () -> Column.of("ETL_Load_Id", ColumnType.TEXT)),
                fault("name", "63 bytes", () -> Column.of("名".repeat(22), ColumnType.TEXT)),
                fault("pattern", "only a date", () -> patterned("text", "yyyyMMdd", null)),
                fault("pattern", "base-year", () -> patterned("date", "yyMMdd", null)),
                fault("pattern", "the month (M)", () -> patterned("date", "yyyy-mm-dd", null)),
                fault("pattern", "the day (d)", () -> patterned("date", "yyyyMM", null)),
                fault("pattern", "write y", () -> patterned("date", "YYYY-MM-dd", null)),
                fault("pattern", "letter", () -> patterned("date", "yyyy-MM-dd b", null)),
                fault("pattern", "h with a", () -> patterned("timestamp", "yyyyMMdd hh:mm", null)),
                fault("pattern", "zone", () -> patterned("timestamp", "yyyyMMdd HH:mmXXX", null)),
                fault("base-year", "two-digit", () -> patterned("date", "yyyyMMdd", 1950)),
                fault("base-year", "such as 1950", () -> patterned("date", "yyMMdd", 50)),
                fault(
                        "values",
                        "'x' is not a number",
                        () -> new ColumnBuilder("v", ColumnType.parse("integer"))
                                .values(List.of("x"))
                                .build()),
                fault("columns", "header: true", () -> Layout.of(new FormatBuilder().build(), List.of())),
                fault(
                        "columns",
                        "named 'id'",
                        () -> Layout.of(new FormatBuilder().build(), List.of(id, Column.of("ID", ColumnType.TEXT)))),
                fault("columns", "heading", () -> Layout.of(withHeader, List.of(id, headedId))));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("faults")
    void refusesSettingsThatCannotWork(String key, String says, ThrowingCallable making) {
        assertThatThrownBy(making)
                .hasMessageContaining(says)
                .isInstanceOfSatisfying(
                        LayoutException.class,
                        thrown -> assertThat(thrown.key()).isEqualTo(key));
    }

    private static Arguments fault(String key, String says, ThrowingCallable making) {
        return arguments(key, says, making);
    }

    private static Format format(String encoding, String delimiter, String terminator, String quote) {
        return new FormatBuilder()
                .encoding(Charset.forName(encoding))
                .delimiter(delimiter)
                .terminator(terminator)
                .quote(quote)
                .build();
    }

    private static Column patterned(String type, String pattern, Integer baseYear) {
        return new ColumnBuilder("v", ColumnType.parse(type))
                .pattern(pattern)
                .baseYear(baseYear)
                .build();
    }
}
