package io.batchgate.validator;

import static io.batchgate.validator.Sample.column;
import static io.batchgate.validator.Sample.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.validator.layout.BadRowLimit;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.ReadingRules;
import io.batchgate.validator.rows.RowCounts;
import io.batchgate.validator.rows.RowSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trailers, repeated headers and error texts are not rows, and rows that look a little like them are. */
class NotDataTest {
    private static final String TWO_ROWS = "A1|a|10.00\nA2|b|20.00\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "T|2|30.00",
                "T|000003|3000",
                "T|2|",
                "T|20190620|2",
                "TRAILER|x|30",
                "TRL|2|",
                "EOF||",
                "T|2",
                "T000000002",
                "END|2|30.00|x",
                "Total: 2",
                "9999|2|30\n\n"
            })
    void aTrailerRejectsTheFileWhateverTheLimit(String trailer) throws Exception {
        Sample.Outcome outcome = text(TWO_ROWS + trailer + "\n").maxBadRows("5").read();
        assertThat(outcome.verdict().accepted()).isFalse();
        assertThat(outcome.places()).startsWith("bad-trailer 3");
        assertThat(outcome.messages()).contains("trailer-record", "total-row: load");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0|a|10\n1|b|20\n2|c|30",
                "T|1|10\nT|1|20\nT|2|30",
                "R|0|10\nS|1|20\nT|2|30",
                "A|a|10\nB|b|20\nT|c|30",
                "A|a|10\nB|b|20\nT|2|31",
                "BEGIN|a|100\nIN|b|20\nEND|c|120",
                "CAR|1|\nVAN|2|\nTRAILER|3|",
                "CAR|a|7\nVAN|b|9\nTRAILER|c|2",
                "CAR|a|7\nTRAILER|b|7"
            })
    void rowsThatHappenToAddUpAreData(String rows) throws Exception {
        Sample.Outcome outcome = text(rows + "\n").read();
        assertThat(outcome.places()).isEmpty();
        assertThat(outcome.rows()).hasSize((int) rows.lines().count());
    }

    @Test
    void aTrailerIsFoundInTextColumnsAndAfterManyChunks() throws Exception {
        assertThat(text("id,n,amount\n" + "A,x,1.50\n".repeat(200_000) + "T,200000,300000.00\n")
                        .csv()
                        .columns()
                        .read()
                        .places())
                .containsExactly("bad-trailer 200002");
    }

    @Test
    void aBalancedJournalsTrailerHasTheSumZero() throws Exception {
        assertThat(text("A1|a|10.00\nA2|b|-10.00\nT|2|0.00\n").read().places()).containsExactly("bad-trailer 3");
    }

    @Test
    void aFeedCanTakeATrailerAsData() throws Exception {
        assertThat(text(TWO_ROWS + "T|2|30.00\n")
                        .loadingTotalRow()
                        .read()
                        .verdict()
                        .accepted())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"id,note", "\uFEFFid,note", "\"ID\", Note ", "--,----", "---+------"})
    void aRepeatedHeaderIsABadRow(String record) throws Exception {
        Sample.Outcome outcome = text("id,note\r\nA1,x\r\n" + record + "\r\nA2,y\r\n")
                .csv()
                .columns()
                .maxBadRows("1")
                .read();
        assertThat(outcome.places()).containsExactly("bad-header 3");
        assertThat(outcome.messages()).contains("ignore");
        assertThat(outcome.rows()).containsExactly("A1|x", "A2|y");
    }

    @Test
    void dashesUnderAFixedHeaderAreABadRow() throws Exception {
        Sample sample = text("id note\n-- ----\nA1 x   \nid note\n")
                .header()
                .format(format -> format.fixed(Format.Unit.CHARACTERS))
                .columns(
                        Sample.builder("id", "text").width(3).build(),
                        Sample.builder("note", "text").width(4).build());
        assertThat(sample.read().places()).containsExactly("bad-header 2", "bad-header 4");
    }

    @Test
    void dashesForMissingValuesAndSingleHeadingsAreData() throws Exception {
        assertThat(text("id,note\n-,-\nid,x\n--,--\n-5,---\n")
                        .csv()
                        .columns()
                        .read()
                        .rows())
                .hasSize(4);
        assertThat(text("name\nName\n-----\n")
                        .csv()
                        .columns(column("name", "text"))
                        .read()
                        .rows())
                .hasSize(2);
    }

    @Test
    void aFileThatTheFirstReleaseAcceptedKeepsItsRows() throws Exception {
        DataFile file = text("id,note\n--,----\nid,note\n").csv().columns().file();
        Layout first = new Layout(
                file.layout().format(),
                List.of(),
                false,
                BadRowLimit.NONE,
                false,
                false,
                false,
                ReadingRules.FIRST,
                List.of());
        RowSource rows = new DataFile(file.content(), first, file.businessDate(), true, file.limits())
                .goodRows(new RowCounts(2, 2, 0, 0));
        assertThat(PrintedRows.of(rows)).containsExactly("--|----", "id|note");
    }

    @Test
    void aFullFileNeedsAGoodRow() throws Exception {
        Sample.Outcome outcome = text("ORA-12541: TNS:no listener\n")
                .maxBadRows("10")
                .allowEmpty()
                .read();
        assertThat(outcome.verdict().accepted()).isFalse();
        assertThat(outcome.places()).containsExactly("empty-file", "field-count 1");
        assertThat(text("x\n".repeat(200)).maxBadRows("1%").read().places()).startsWith("empty-file");
        assertThat(text("x\n").maxBadRows("10").incremental().read().verdict().accepted())
                .isTrue();
    }
}
