package io.batchgate.admin.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditCsvTest {
    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t=1", "\r=1", "\u3000=1", "＝1", "\"=1"})
    void whatCouldBeginAFormulaIsMarkedAsText(String text) {
        assertThat(AuditCsv.inert(text)).startsWith("'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ann@example.com", "a-b=c", "skipped; no file", "存款", ""})
    void otherTextIsLeftAlone(String text) {
        assertThat(AuditCsv.inert(text)).isEqualTo(text);
    }
}
