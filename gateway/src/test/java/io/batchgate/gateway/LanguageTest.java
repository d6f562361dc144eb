package io.batchgate.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Hook;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.gateway.testing.Texts;
import io.batchgate.naming.FilePath;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Who is told what in which language, and that no language shows a field value to those who may not see it. */
class LanguageTest extends GatewayTest {
    private static final String HAN = "\\p{IsHan}";

    @Test
    void aSenderGetsItsReceiptAndRejectsInItsOwnLanguageAndTheLedgerKeepsNone() throws Exception {
        home.system("CBS", "language: zh-CN");
        start(Samples.FETCHED);
        source.drop(Samples.PATH, "a|1.005\n");
        Receipt receipt = home.expect(Samples.PATH, Receipt.State.REJECTED);

        JsonNode json = JsonMapper.shared()
                .readTree(source.get("receipts/" + Samples.PATH + ".json").orElseThrow());
        assertThat(json.path("state").asString()).isEqualTo("rejected");
        assertThat(json.at("/problems/0/code").asString()).isEqualTo("bad-value");
        assertThat(json.at("/problems/0/message").asString())
                .containsPattern(HAN)
                .contains("1.005");
        assertThat(source.get("receipts/" + Samples.PATH + ".rejects").orElseThrow())
                .containsPattern(HAN);
        assertThat(Texts.english(receipt.problems().get(0).message())).contains("'1.005' has 3 decimals");

        home.system("CBS", "language: en");
        gateway.reload();
        assertThat(source.get("receipts/" + Samples.PATH + ".json").orElseThrow())
                .doesNotContainPattern(HAN);
    }

    @Test
    void eachAlertRouteHasItsLanguageAndShowsThePositionOfAColumnThatAFileNamed() throws Exception {
        try (Hook chinese = new Hook();
                Hook english = new Hook()) {
            home.with("language: zh-CN")
                    .with("alerts: [{ webhook: '%s' }, { webhook: '%s', language: en }]"
                            .formatted(chinese.url(), english.url()));
            start("source: CBS\nname: ACCOUNT\nformat: { delimiter: ',', header: true }\ntargets: { EDW: {} }\n");
            source.drop(Samples.PATH, "6222021234567890,张三,13800138000,13800138000\n");

            assertThat(english.expect(1, "message"))
                    .containsExactly("the file is rejected: bad-header on line 1 in column #4");
            assertThat(chinese.expect(1, "message").get(0))
                    .contains("文件被拒收", "bad-header", "#4")
                    .doesNotContain("138");
            assertThat(chinese.expect(1, "kind")).containsExactly("rejected");
            FilePath path = FilePath.parse(Samples.PATH);
            assertThat(Texts.dump(
                            gateway.consoleService().file(path, Role.VIEWER).orElseThrow()))
                    .contains("#4")
                    .doesNotContain("13800138000");
            assertThat(Texts.dump(gateway.consoleService()
                            .file(path, Role.OPERATOR)
                            .orElseThrow()
                            .problems()))
                    .contains("column=13800138000");
        }
    }
}
