package io.batchgate.validator;

import static io.batchgate.validator.Sample.column;
import static io.batchgate.validator.Sample.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.RecordStyle;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A column's own {@code nulls}, fillers, and {@code translate}. */
class ColumnKeysTest {
    private static final Column FILLER = Column.filler("filler", null, null, null, null);
    private static final Column SEX = Sample.builder("sex", "varchar(1)")
            .translate(Map.of("1", "M", "2", "F", "00", ""))
            .build();

    @Test
    void aColumnsNullsTakeThePlaceOfTheFormats() throws Exception {
        Sample sample = text("00000000|00000000|NA|NA\n")
                .nulls("NA")
                .columns(
                        column("teller", "text"),
                        Sample.builder("closed", "date").nulls("00000000").build(),
                        Sample.builder("country", "text").nulls().build(),
                        column("note", "text"));

        assertThat(sample.read().rows()).containsExactly("00000000|NULL|NA|NULL");
    }

    @Test
    void aColumnsNullsGoWithEscapes() throws Exception {
        Sample sample = text("||\\N|-\n\\N|a|00000000|\\-\n")
                .format(format -> format.records(RecordStyle.ESCAPED))
                .columns(
                        column("plain", "text"),
                        Sample.builder("empty", "text").nulls("").build(),
                        Sample.builder("closed", "date").nulls("00000000").build(),
                        Sample.builder("dash", "text").nulls("-").build());

        assertThat(sample.read().rows()).containsExactly("|NULL|NULL|NULL", "NULL|a|NULL|-");
    }

    @Test
    void theHintOnNullsKeepsThoseThatApplyNow() throws Exception {
        assertThat(text("00000000\n")
                        .nulls("NA")
                        .columns(column("closed", "date"))
                        .read()
                        .messages())
                .contains("nulls: [\"NA\", \"00000000\"] on this column");
    }

    @Test
    void aFillerIsNeitherCheckedNorLoaded() throws Exception {
        Sample.Outcome outcome = Sample.bytes("\0|1|\u00ff|a\n|x|\u00ff|b\n")
                .columns(FILLER, column("id", "integer"), FILLER, column("v", "text"))
                .read();

        assertThat(outcome.rows()).containsExactly("1|a");
        assertThat(outcome.places()).containsExactly("bad-value 2 id");
    }

    @Test
    void aHeaderNamesItsFillersAndMayAddColumns() throws Exception {
        Sample sample = text("Filler,extra,id\n??,x,1\n").csv().drifting().columns(column("id", "integer"), FILLER);

        assertThat(sample.read().rows()).containsExactly("1|x");
    }

    @Test
    void aFixedWidthHeaderMayHaveAnythingAboveAFiller() throws Exception {
        Sample sample = text("id  v\n01??a\n")
                .header()
                .format(format -> format.fixed(Format.Unit.BYTES))
                .columns(
                        Sample.builder("id", "integer").width(2).build(),
                        Column.filler("filler", null, 2, null, null),
                        Sample.builder("v", "text").width(1).build());

        assertThat(sample.read().rows()).containsExactly("1|a");
    }

    @Test
    void codesAreTranslatedBeforeTheyAreTyped() throws Exception {
        Column flag = Sample.builder("open", "boolean")
                .translate(Map.of("是", "true", "否", "false"))
                .build();
        Sample.Outcome outcome = text("1|是\n2|否\n00|是\n|否\nM|是\n")
                .encoding("GBK")
                .columns(SEX, flag)
                .read();

        assertThat(outcome.rows()).containsExactly("M|1", "F|0", "NULL|1", "NULL|0");
        assertThat(outcome.places()).containsExactly("bad-value 5 sex");
        assertThat(outcome.messages()).contains("'M' has no translation");
    }

    @Test
    void anUnlistedCodeFollowsNewCodes() throws Exception {
        Sample.Outcome outcome = text("1\n9\n99\n").drifting().columns(SEX).read();

        assertThat(outcome.rows()).containsExactly("M", "9");
        assertThat(outcome.places()).containsExactly("bad-value 3 sex");
        assertThat(outcome.verdict().drift()).extracting(Drift::line).containsExactly(2L);
    }

    @Test
    void keysAndTotalsAreOfTheResults() throws Exception {
        Column key = Sample.builder("v", "integer")
                .key(true)
                .translate(Map.of("a", "1", "A", "01", "b", "5"))
                .build();

        assertThat(text("a\nb\nA\n").columns(key).control("sum.v=7").read().places())
                .containsExactly("duplicate-key 3 v");
    }

    @Test
    void aResultThatDoesNotFitIsRefusedWithTheSettings() {
        assertThatThrownBy(() -> Sample.builder("v", "integer")
                        .translate(Map.of("1", "M"))
                        .build())
                .hasMessageContainingAll("code '1'", "not a number");
    }

    @Test
    void aFileOfCodesIsReadAsSpreadsheetsWriteIt() {
        for (String file : List.of("code,number\r\n01,1\r\n\" a,\", 2\r\n\r\n", "01;1;\n\" a,\";2;\n01;1;")) {
            assertThat(TranslationFile.parse(file, result -> result.matches("\\d"))
                            .entries())
                    .isEqualTo(Map.of("01", "1", " a,", "2"));
        }
        assertThatThrownBy(() -> TranslationFile.parse("1,M\n1,F\n", result -> true))
                .hasMessageContainingAll("line 2", "second");
        assertThatThrownBy(() -> TranslationFile.parse("1,M\n2,F,x\n", result -> true))
                .hasMessageContainingAll("line 2", "two fields");
    }
}
