package io.batchgate.gateway.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.ledger.model.Status;
import io.batchgate.gateway.service.queries.FileDetails;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.gateway.testing.Texts;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import io.batchgate.transfer.testing.Programs;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens a home in which release 0.1.0 left the states that the migration has to rewrite. */
class MigrationToFormat2Test extends GatewayTest {
    private static final String CARD = Samples.PATH.replace("ACCOUNT", "CARD");
    private static final String CLIENT = Samples.PATH.replace("ACCOUNT", "CLIENT");
    private static final String PAYMENT =
            Samples.PATH.replace("ACCOUNT", "PAYMENT").replace("ALL_D", "ADD_D_001");

    @BeforeEach
    void unpack() throws Exception {
        OldHome.unpack(OldHome.KEPT.resolve("migration/format-1" + OldHome.ending()), home);
        gateway.clock().set("2019-06-28T03:10");
    }

    @Test
    void oldTextStaysTextAndAViewerSeesNoValueInIt() throws Exception {
        gateway.start();

        assertThat(Texts.dump(details(CARD, Role.OPERATOR).problems()))
                .contains("column=13800138000", "message=the header has the column '13800138000' twice; leave one out");
        assertThat(Texts.dump(details(CLIENT, Role.OPERATOR).receipt())).contains("column=13900139000");
        String seen = Texts.dump(List.of(
                details(CARD, Role.VIEWER),
                details(CLIENT, Role.VIEWER),
                details(Samples.PATH, Role.VIEWER),
                gateway.consoleService().alerts(10),
                gateway.consoleService().tonight(Samples.date(20))));
        assertThat(seen)
                .doesNotContain("13800138000", "13900139000", "1.005")
                .contains(
                        "column=balance",
                        "rejected version 1: bad-value on line 1 in column ***",
                        "it is rejected: bad-value on line 1");
        assertThat(Texts.dump(details(CARD, Role.OPERATOR).timeline()))
                .contains("rejected version 1: bad-header on line 1 in column 13800138000");
        AuditEntry.Search search =
                new AuditEntry.Search(Instant.EPOCH, gateway.clock().instant(), null, "8 bytes", null);
        assertThat(gateway.consoleService().audit(search, 10))
                .extracting(AuditEntry::about)
                .contains(Samples.PATH);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "The table t does not fit the feed: secret is integer",
                "It lacks id. Its columns are secret, b",
                "the far gateway rejected it: bad-value, line 2, column secret",
                "(SQLSTATE 23502, column secret)"
            })
    void aViewerSeesNoHeaderCellInTheOldTextOfAStep(String text) throws Exception {
        for (String table : List.of("step", "event", "alert")) {
            OldHome.execute(home, "update " + table + " set message = '" + text + "'");
        }
        home.feed("loan", Samples.FETCHED.replace("ACCOUNT", "LOAN"));
        gateway.start();

        String loan = Samples.PATH.replace("ACCOUNT", "LOAN");
        assertThat(Texts.dump(List.of(
                        details(loan, Role.VIEWER), gateway.consoleService().alerts(10))))
                .doesNotContain("secret");
        assertThat(Texts.dump(details(loan, Role.OPERATOR).timeline())).contains(text);
    }

    @Test
    void pendingWorkGoesOn() throws Exception {
        Programs.require("test");
        Files.createFile(home.home().folder().resolve("ready"));
        source = gateway.start().login("CBS");

        home.expect(Samples.PATH.replace("ACCOUNT", "LOAN"), Receipt.State.DONE);

        assertThat(details(PAYMENT.replace("_001", "_002"), Role.VIEWER).item().status())
                .as("batch 001 is missing")
                .isEqualTo(Status.WAITING);
        source.drop(PAYMENT, "b|1\n");
        home.awaitJob("payments", 20, "done");

        source.put(Samples.path(21) + ".ok", "");
        assertThat(home.receipt(Samples.path(21)).state())
                .as("the data is gzipped")
                .isEqualTo(Receipt.State.WAITING);
        source.put(Samples.path(21) + ".gz.ok", "");
        assertThat(home.expect(Samples.path(21), Receipt.State.DONE).sha256()).isEqualTo(Samples.sha256("a|1\n"));

        source.put(Samples.path(22) + ".ok", "");
        assertThat(home.receipt(Samples.path(22)).state())
                .as("newer data is under a temporary name")
                .isEqualTo(Receipt.State.WAITING);
    }

    private FileDetails details(String path, Role role) throws NameException {
        return gateway.consoleService().file(FilePath.parse(path), role).orElseThrow();
    }
}
