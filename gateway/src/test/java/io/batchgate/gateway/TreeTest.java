package io.batchgate.gateway;

import static io.batchgate.gateway.ledger.model.Receipt.State.DONE;
import static io.batchgate.gateway.testing.Samples.FETCHED;
import static io.batchgate.gateway.testing.Samples.FOLDER;
import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.gateway.testing.Samples.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.config.PasswordHash;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.validator.problem.ProblemCode;
import java.io.IOException;
import java.security.PublicKey;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Who gets in, and what each system sees. */
class TreeTest extends GatewayTest {
    private static final String RECEIPT = "receipts/" + PATH + ".json";

    @Test
    void aTargetSeesOnlyWhatWasAccepted() throws IOException {
        start(FETCHED);
        Client target = gateway.login("EDW");
        source.put(PATH + ".gz", Samples.gzip(records(3)));
        assertThat(target.list(FOLDER)).isEmpty();
        assertThat(target.list("/CBS")).isEmpty();
        source.put(PATH + ".gz.ok", "");
        home.expect(PATH, DONE);
        source.drop(PATH, "1|oops\n");
        expectRejected(PATH, ProblemCode.BAD_VALUE);

        assertThat(target.list("/")).containsExactly("CBS");
        assertThat(target.list("/CBS")).containsExactly("20190620");
        assertThat(target.get(PATH)).contains(records(3));
        assertThat(target.get(PATH + ".ok"))
                .contains("bytes=21\nrows=3\nsha256=" + Samples.sha256(records(3)) + "\nversion=1\n");
        assertThatThrownBy(() -> target.create(PATH)).hasMessageContaining("not-allowed");
    }

    @Test
    void noSystemSeesAnothersFilesOrReceipts() throws IOException {
        home.feed("customer", "source: CRM\nname: CUSTOMER\ntargets: { EDW: {} }");
        start(FETCHED);
        source.drop(PATH, records(1));
        home.expect(PATH, DONE);
        Client other = gateway.login("CRM");
        assertThat(other.list("/")).containsExactly("CRM", "receipts");
        for (String path :
                List.of(PATH, RECEIPT, "/CRM/../" + PATH, "receipts/CRM/../../" + RECEIPT, "../batchgate.yaml")) {
            assertThat(other.get(path)).isEmpty();
        }
        assertThat(gateway.login("EDW").get(RECEIPT)).isEmpty();
        assertThatThrownBy(() -> other.list("receipts/" + FOLDER)).hasMessageContaining("No such file");
        assertThatThrownBy(() -> other.sftp().remove(PATH)).hasMessageContaining("No such file");
        assertThatThrownBy(() -> other.sftp().symLink("/CRM/20190620/EDW/.x", PATH))
                .hasMessageContaining("unsupported");
    }

    @Test
    void theSourceReadsItsReceiptAndRejects() throws IOException {
        start(FETCHED);
        source.drop(PATH, "1|1\n2|1.005\n");
        expectRejected(PATH, ProblemCode.BAD_VALUE);
        assertThat(source.list("receipts/" + FOLDER)).hasSize(2);
        assertThat(source.get(RECEIPT).orElseThrow())
                .contains(
                        "\"state\": \"rejected\"", "\"code\": \"bad-value\"", "\"line\": 2", "\"column\": \"balance\"");
        assertThat(source.get("receipts/" + PATH + ".rejects").orElseThrow())
                .startsWith("{\"code\":\"bad-value\",\"line\":2,")
                .endsWith("\"text\":\"2|1.005\"}\n");
    }

    @Test
    void deletingHidesOnlyTheVersionThatWasSeen() throws IOException {
        start(FETCHED);
        Client target = gateway.login("EDW");
        source.drop(PATH, records(1));
        home.expect(PATH, DONE);
        assertThat(target.get(PATH)).contains(records(1));
        source.drop(PATH, records(2));
        home.expect(PATH, DONE);

        source.sftp().remove(PATH);
        target.sftp().remove(PATH);
        target.sftp().remove(PATH + ".ok");
        target.sftp().remove(PATH);
        assertThat(source.get(PATH)).isEmpty();
        assertThat(target.list(FOLDER)).hasSize(2);
        assertThat(target.get(PATH)).contains(records(2));

        target.sftp().remove(PATH);
        target.sftp().remove(PATH + ".ok");
        assertThat(target.list(FOLDER)).isEmpty();
        assertThat(home.receipt(PATH).state()).isEqualTo(DONE);
    }

    @Test
    void foldersThatFitTheSchemeAreAlwaysThere() throws IOException {
        start(FETCHED);
        source.sftp().mkdir(FOLDER);
        assertThat(source.sftp().stat("/CBS/20180101/EDW").isDirectory()).isTrue();
        assertThatThrownBy(() -> source.sftp().mkdir("/CBS/2019-06-20")).hasMessageContaining("yyyyMMdd");
        assertThatThrownBy(() -> source.sftp().stat("/CBS/20190620/CRM"))
                .hasMessageContaining("the targets of CBS are EDW");
    }

    @Test
    void aLoginNeedsItsOwnKeyOrPasswordAndAddress() throws IOException {
        home.system("CBS", "password-hash: '" + PasswordHash.of("密码 one").text() + "', from: [127.0.0.0/8]")
                .system("CRM", "from: [10.1.0.0/16]");
        start(FETCHED);
        try (Client client = Client.withPassword(gateway.port(), "CBS", "密码 one")) {
            assertThat(client.list("/")).contains("CBS");
        }
        assertThatThrownBy(() -> Client.withPassword(gateway.port(), "CBS", "other"))
                .hasMessageContaining("authentication");
        assertThatThrownBy(() -> Client.withPassword(gateway.port(), "EDW", "any"))
                .hasMessageContaining("authentication");
        assertThatThrownBy(() -> Client.withKey(gateway.port(), "CBS", home.key("EDW")))
                .hasMessageContaining("authentication");
        assertThatThrownBy(() -> gateway.login("CRM")).hasMessageContaining("authentication");
    }

    @Test
    void aSystemHasOnlySoManyConnections() throws IOException {
        home.with("limits: { connections: 1 }");
        start(FETCHED);
        assertThatThrownBy(() -> gateway.login("CBS")).isInstanceOf(IOException.class);
        source.close();
        await().ignoreExceptions().until(() -> gateway.login("CBS").list("/").contains("CBS"));
    }

    @Test
    void theHostKeyOutlivesARestart() throws IOException {
        start(FETCHED);
        PublicKey first = source.hostKey();
        start(FETCHED);
        assertThat(source.hostKey()).isEqualTo(first);
    }
}
