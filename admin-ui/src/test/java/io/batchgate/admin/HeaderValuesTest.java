package io.batchgate.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.ledger.model.Receipt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A file that lacks its header turns its first record into column names, which a viewer must not see. */
class HeaderValuesTest extends ConsoleTest {
    private static final String PHONE = "13800138000";

    @BeforeAll
    void addFeeds() throws Exception {
        for (String feed : List.of("twice", "loaded")) {
            fixture.home.feed(feed, """
                    source: CBS
                    name: %s
                    format: { header: true, delimiter: "," }
                    targets: { EDW: { load: { database: warehouse, table: %s } } }
                    """.formatted(feed.toUpperCase(Locale.ROOT), feed));
        }
        fixture.gateway.reload();
    }

    @Test
    void aRejectedHeaderShowsAViewerOnlyThePosition() throws IOException {
        String path = fixture.path("twice");
        fixture.gateway.login("CBS").drop(path, "6222021234567890,张三,13800138000,13800138000\n");
        fixture.home.expect(path, Receipt.State.REJECTED);
        await().until(() -> fixture.consoleService().alerts(100).stream().anyMatch(alert -> path.equals(alert.path())));

        expectHiddenFromViewers("twice");
        for (String address : List.of("/files/" + path, "/api/files/" + path)) {
            assertThat(fixture.signedIn("viewer").get(address).body()).contains("#4");
            assertThat(fixture.signedIn("operator").get(address).body()).contains(PHONE);
        }
    }

    @Test
    void aLoadedHeaderIsHiddenToo() throws Exception {
        String path = fixture.path("loaded");
        fixture.gateway.login("CBS").drop(path, "6222021234567890,张三,13800138000\n6222021234567891,李四,13900139000\n");
        assertThat(fixture.home.expect(path, Receipt.State.DONE).steps())
                .extracting(Receipt.StepReport::rows)
                .containsExactly(1L);

        expectHiddenFromViewers("loaded");
    }

    private void expectHiddenFromViewers(String feed) {
        List<String> addresses = new ArrayList<>(List.of("/", "/api/tonight", "/api/files?date=" + fixture.date()));
        Stream.of("/files/" + fixture.path(feed), "/board", "/alerts", "/audit", "/audit.csv", "/feeds/" + feed)
                .forEach(address -> addresses.addAll(List.of(address, "/api" + address)));
        ConsoleClient viewer = fixture.signedIn("viewer");
        for (String language : List.of("en", "zh")) {
            for (String address : addresses) {
                ConsoleClient.Answer answer =
                        viewer.with("Accept-Language", language).get(address);
                assertThat(answer.status()).as(address).isEqualTo(200);
                assertThat(answer.body()).as(address).doesNotContain(PHONE, "6222021234567890", "张三");
            }
        }
    }
}
