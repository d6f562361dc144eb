package io.batchgate.gateway.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.loader.spi.Database;
import io.batchgate.loader.testing.Postgres;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OldClusterTest extends GatewayTest {
    @Test
    void aRunningGatewayOfAnOlderReleaseStopsTheMigrationAndACrashedOneDoesNot() throws Exception {
        Database database = Postgres.shared().newDatabase();
        home.warehouse(database).ledger(database, home.home().data());
        OldHome.unpack(OldHome.KEPT.resolve("format-1-postgresql.zip"), home);
        home.execute("insert into batchgate.node (id, host, started_at, seen_at) values ('old', 'old', 1, 1)");

        CompletableFuture<Throwable> start = CompletableFuture.supplyAsync(() -> catchThrowable(gateway::start));
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> {
                    home.execute("update batchgate.node set seen_at = seen_at + 1");
                    return start.isDone();
                });

        assertThat(start.get()).hasMessageContaining("stop all gateways");
        assertThat(gateway.start().consoleService().alerts(10)).isNotEmpty();
    }
}
