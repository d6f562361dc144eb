package io.batchgate.gateway.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.config.LedgerSettings;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.naming.DataName;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.UploadName;
import io.batchgate.naming.Wrappers;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileLifecycleTest {
    @Test
    void aVersionIsAcceptedOnlyAfterACheckAndOnlyOnce(@TempDir Path data) throws Exception {
        FilePath path = FilePath.parse(Samples.PATH);
        try (Ledger ledger = Ledger.open(LedgerSettings.inside(data), Clock.systemUTC())) {
            Version waiting = ledger.write(tx -> {
                TrackedFile file = tx.files().track(path, "account");
                UploadName name = new UploadName.Data(path.fileName(), new DataName(path, Wrappers.NONE));
                Upload upload = tx.uploads().open("CBS", name, file.id(), new Blob("20190620/a"), "writer");
                return tx.lifecycle().receive(file, upload, FeedDefinition.parse("{}"));
            });
            Runnable accept = () -> ledger.change(
                    tx -> tx.lifecycle().accept(tx.files().get(waiting.fileId()), waiting, CheckResult.NONE));
            Runnable check = () -> ledger.change(tx -> tx.lifecycle().beginCheck(waiting, null, false));

            assertThatThrownBy(accept::run).hasMessageContaining("is waiting, and cannot become accepted");
            check.run();
            accept.run();
            assertThatThrownBy(accept::run).hasMessageContaining("is accepted, and cannot become accepted");
            assertThatThrownBy(check::run).hasMessageContaining("is accepted, and cannot become checking");

            assertThat(ledger.read(tx -> tx.files().get(waiting.fileId())).acceptedId())
                    .isEqualTo(waiting.id());
            assertThat(ledger.<List<Alert>>read(tx -> tx.alerts().newest(10))).isEmpty();
        }
    }
}
