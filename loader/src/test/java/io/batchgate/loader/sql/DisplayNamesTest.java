package io.batchgate.loader.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DisplayNamesTest {
    private static final Column DECLARED = Column.of("branch", ColumnType.TEXT);
    private static final Column FROM_HEADER = Column.found("13800138000", ColumnType.TEXT, null, null, 1);

    @Test
    void tableNamesAreHiddenIfAllTheFilesColumnsComeFromAHeaderEvenWithAConstant() {
        assertThat(shown(FROM_HEADER, DECLARED)).containsExactly("branch", "#1", "#3", "***");
    }

    @Test
    void addedColumnHidesItsOwnNameAndTheServersText() {
        assertThat(shown(DECLARED, FROM_HEADER)).containsExactly("branch", "#1", "#3", "***");
    }

    @Test
    void onlyDeclaredColumnsAreShown() {
        assertThat(shown(DECLARED)).containsExactly("branch", "#2", "#3", "***");
        assertThat(shown(DECLARED, Column.of("13800138000", ColumnType.TEXT), Column.of("other", ColumnType.TEXT)))
                .containsExactly("branch", "13800138000", "other", "text");
    }

    @Test
    void everythingIsHiddenBeforeALoadIsKnown() {
        assertThat(new DisplayNames().column("other")).hasToString("***");
        assertThat(new DisplayNames().serverText("text")).hasToString("***");
    }

    private static Stream<String> shown(Column... load) {
        List<String> table = List.of("branch", "13800138000", "other");
        DisplayNames names = new DisplayNames();
        names.addLoad(List.of(load));
        names.setTable(
                table.stream().map(name -> TableColumn.parse(name, "text")).toList());
        return Stream.concat(table.stream().map(names::column), Stream.of(names.serverText("text")))
                .map(Message::toString);
    }
}
