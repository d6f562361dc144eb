package io.batchgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.ledger.model.ReceiptJson;
import io.batchgate.gateway.service.commands.Actor;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The REST API, as a script uses it. */
class ApiTest extends ConsoleTest {
    private ConsoleClient admin;

    @BeforeEach
    void takeToken() {
        admin = fixture.withToken("admin");
    }

    @Test
    void receiptsAreThoseThatSendersRead() {
        JsonNode receipt = JsonMapper.shared()
                .readTree(ReceiptJson.toBytes(fixture.home.receipt(fixture.path("loan")), Language.ENGLISH));
        assertThat(admin.get("/api/files?date=" + fixture.date()).json()).contains(receipt);
        assertThat(admin.get("/api/files/" + fixture.path("loan")).json().get("receipt"))
                .isEqualTo(receipt);
        assertThat(admin.get("/api/files/" + fixture.path("loan") + "/rejects").body())
                .contains(ConsoleFixture.SECRET);
    }

    @Test
    void tonightUsesTheFormatsOfTheCommandLine() {
        JsonNode night = admin.get("/api/tonight").json();
        assertThat(night.at("/date").asString()).isEqualTo(fixture.date());
        assertThat(night.at("/counts/rejected").asInt()).isEqualTo(1);
        assertThat(night.at("/deadlines/0/outlook").asString()).isEqualTo("at-risk");
        assertThat(night.at("/deadlines/0/at").asString()).isEqualTo(fixture.night.plusDays(1) + "T06:00:00Z");
        assertThat(night.at("/concerns/0/item/status").asString()).isEqualTo("failed");
    }

    @Test
    void theBoardIsFilteredAndPaged() {
        JsonNode board = admin.get("/api/board?status=failed,rejected&days=2&offset=1&limit=1")
                .json();
        assertThat(board.at("/rowCount").asInt()).isEqualTo(2);
        assertThat(board.at("/rows/0/id").asString()).isEqualTo("loan");
        assertThat(board.at("/rows/0/cells/0").isNull()).isTrue();
        assertThat(board.at("/rows/0/cells/1/status").asString()).isEqualTo("rejected");
    }

    @Test
    void anActionTakesEffectAndIsAuditedWithItsReason() {
        String order = "{\"date\": \"%s\", \"reason\": \"bank holiday\"}".formatted(fixture.date());
        assertThat(admin.send("POST", "/api/feeds/card/skip", order)
                        .json()
                        .at("/message")
                        .asString())
                .isEqualTo("card is skipped for " + fixture.date());
        assertThat(admin.get("/api/files/" + fixture.path("card"))
                        .json()
                        .at("/item/status")
                        .asString())
                .isEqualTo("skipped");
        assertThat(admin.get("/api/audit?kind=action&text=bank+holiday")
                        .json()
                        .at("/0/who")
                        .asString())
                .isEqualTo("admin");

        assertThat(admin.send("POST", "/api/feeds/card/unskip", order).body()).contains("no longer skipped");
        admin.send("POST", "/api/feeds/card/skip", order);
        String account = "/api/files/" + fixture.path("account");
        assertThat(admin.send("POST", account + "/withdraw", "{\"version\": 2}").status())
                .isEqualTo(409);
        assertThat(admin.send("POST", account + "/reject", "").body()).contains("neither a held file");
        assertThat(admin.send("POST", account + "/rerun", "{\"version\": 1}").body())
                .contains("pending again");

        admin.send("POST", "/api/jobs/totals/pause", "");
        assertThat(admin.get("/api/jobs").json().at("/0/paused").asBoolean()).isTrue();
        admin.send("POST", "/api/jobs/totals/resume", "");
        assertThat(admin.get("/api/jobs").json().at("/0/paused").asBoolean()).isFalse();

        assertThat(admin.send("POST", "/api/files/" + fixture.path("account") + "/withdraw", "")
                        .body())
                .contains("is withdrawn");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET  | /api/files?date=20190631             |                       | 400 | does not exist
            GET  | /api/board?until=soon                |                       | 400 | as in 20190620
            GET  | /api/board?status=broken             |                       | 400 | not one of failed, rejected
            GET  | /api/board?days=900                  |                       | 400 | from 1 to 62
            GET  | /api/alerts?limit=many               |                       | 400 | takes a number
            GET  | /api/audit?from=20190621&to=20190620 |                       | 400 | later than
            GET  | /api/files/CBS/20190620/EDW/x.txt    |                       | 400 | lacks a part
            GET  | /api/files/CBS/20190620/EDW/CBS_X_20190620_ALL_D.txt |       | 404 | no file
            GET  | /api/feeds/totals                    |                       | 404 | no feed 'totals'
            GET  | /api/nowhere                         |                       | 404 | nothing at this address
            PUT  | /api/feeds                           |                       | 405 | PUT
            POST | /api/jobs/card/pause                 |                       | 404 | no job 'card'
            POST | /api/feeds/card/skip                 |                       | 400 | 'date' is missing
            POST | /api/feeds/card/pause                | {"date": "20190620"}  | 400 | all dates
            POST | /api/feeds/card/skip                 | {"day": "20190620"}   | 400 | takes no 'day'
            POST | /api/feeds/card/skip                 | {"date":              | 400 | JSON object
            POST | /api/feeds/card/rerun                | {"date": "20190620"}  | 409 | nothing of card
            POST | /api/feeds/card/rerun                | {"date": "20190620", "to": "20190619"} | 400 | must end after
            POST | /api/users                           | {"role": "king"}      | 400 | 'role'
            POST | /api/users | {"name": "a", "role": "viewer", "password": "short"}         | 400 | at least 8
            POST | /api/users | {"name": "admin", "role": "viewer", "password": "long enough"} | 409 | already
            DELETE | /api/users/admin                   |                       | 409 | another admin
            """)
    void aMistakeIsExplained(String method, String path, String body, int status, String message) {
        ConsoleClient.Answer answer = admin.send(method, path, requireNonNullElse(body, ""));
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        assertThat(answer.json().propertyNames()).containsExactlyInAnyOrder("status", "message");
        assertThat(answer.json().at("/message").asString()).contains(message);
    }

    @Test
    void anOversizedBodyIsRefused() {
        ConsoleClient.Answer answer = admin.send("POST", "/api/feeds/card/pause", "{" + " ".repeat(40_000) + "}");
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.body()).contains("16 KiB");
    }

    @Test
    void aTokenLastsUntilItIsReplacedOrItsUserGoes() {
        admin.send("POST", "/api/users", "{\"name\": \"李雷\", \"role\": \"operator\", \"password\": \"long enough\"}");
        String user = "/api/users/" + URLEncoder.encode("李雷", UTF_8);
        ConsoleClient first = bearer(admin.send("POST", user + "/token", ""));
        assertThat(first.get("/api/me").body()).isEqualTo("{\"name\":\"李雷\",\"role\":\"operator\",\"hasToken\":true}");
        ConsoleClient second = bearer(first.send("POST", "/api/me/token", ""));
        assertThat(first.get("/api/me").status()).isEqualTo(401);
        assertThat(second.get("/api/me").status()).isEqualTo(200);
        admin.send("DELETE", user, "");
        assertThat(second.get("/api/me").status()).isEqualTo(401);
    }

    private ConsoleClient bearer(ConsoleClient.Answer made) {
        return fixture.anonymous()
                .with("Authorization", "Bearer " + made.json().at("/token").asString());
    }

    @Test
    void wrongSettingsAreExplainedAndLeaveTheOldOnes() throws IOException {
        fixture.home.feed("broken", "source: [");
        ConsoleClient.Answer refused = admin.send("POST", "/api/reload", "");
        assertThat(refused.status()).isEqualTo(409);
        assertThat(refused.body()).contains("broken.yaml");
        Files.delete(fixture.home.home().feeds().resolve("broken.yaml"));
        assertThat(admin.send("POST", "/api/reload", "").body()).contains("in force");
    }

    @Test
    void theExportIsWholeAndHoldsNoFormula() throws IOException {
        for (int number = 0; number < 2100; number++) {
            fixture.consoleService()
                    .record(
                            AuditEntry.Kind.REFUSAL,
                            new Actor("=1+1", null, null),
                            Message.from("导出, \"a\";@b " + number));
        }
        fixture.audited(AuditEntry.Kind.REFUSAL, "@b 2099");
        ConsoleClient.Answer export = admin.get("/api/audit.csv?text=" + URLEncoder.encode("导出", UTF_8));
        assertThat(export.header("Content-Disposition")).startsWith("attachment");
        assertThat(export.body()).startsWith("\uFEFFtime,kind,who,address,about,message\r\n");
        List<CSVRecord> records =
                CSVParser.parse(export.body(), CSVFormat.RFC4180).getRecords();
        assertThat(records).hasSize(2101);
        assertThat(records.get(2100).toList()).endsWith("refusal", "'=1+1", "", "", "导出, \"a\";'@b 0");
    }

    @Test
    void theDescriptionSpellsThingsAsTheAnswersDo() {
        JsonNode description = admin.get("/api/openapi.json").json();
        assertThat(description.at("/paths").propertyNames())
                .contains("/api/files", "/api/feeds/{id}/{action}", "/api/reload")
                .allMatch(path -> path.startsWith("/api/"));
        JsonNode schemas = description.at("/components/schemas");
        assertThat(schemas.at("/StatusItem/properties/date/pattern").asString()).isEqualTo("^\\d{8}$");
        assertThat(schemas.at("/TonightDeadline/properties/outlook/enum").toString())
                .contains("\"at-risk\"");
        assertThat(schemas.propertyNames())
                .contains("FeedDetailsSummary", "JobDetailsSummary", "DateOrder", "NewUser", "Outcome", "GatewayHealth")
                .doesNotContain("SignedInUser");
        assertThat(schemas.at("/Receipt/properties").propertyNames())
                .containsAll(admin.get("/api/files/" + fixture.path("fee"))
                        .json()
                        .at("/receipt")
                        .propertyNames());
        assertThat(schemas.at("/Alert/properties/message/type").asString()).isEqualTo("string");
        assertThat(schemas.propertyNames()).noneMatch(name -> name.contains("Message"));
        Map.of("FeedDetails", "deeds", "JobReport", "final")
                .forEach((schema, property) -> assertThat(
                                schemas.at("/" + schema + "/properties").propertyNames())
                        .contains(property));
        assertThat(admin.get("/api/feeds/card").json().propertyNames())
                .contains("deeds")
                .doesNotContain("actions");
        assertThat(admin.get("/api/jobs/totals").json().at("/report").propertyNames())
                .contains("final", "over");
        assertThat(description.findValuesAsString("$ref"))
                .allMatch(reference -> !description.at(reference.substring(1)).isMissingNode());
    }

    @Test
    void metricsTellTheNight() {
        assertThat(fixture.withToken("viewer").get("/actuator/prometheus").body())
                .contains("batchgate_items{status=\"rejected\"} 1.0", "batchgate_items_overdue 0.0")
                .contains("batchgate_items_at_risk 3.0", "batchgate_transfers{kind=\"deliver\"} 0.0")
                .contains("batchgate_free_space_bytes ", "batchgate_alert_routes_failing 0.0", "jvm_memory_used_bytes");
    }
}
