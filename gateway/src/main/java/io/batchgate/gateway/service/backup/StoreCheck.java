package io.batchgate.gateway.service.backup;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.StoredFiles;
import io.batchgate.gateway.ledger.model.StoreReport;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.Store;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compares the store with the ledger. It changes nothing, and gateways may go on working. */
public record StoreCheck(Ledger ledger, Store store) {
    /** Takes {@code quick} as whether sizes are enough. Otherwise every byte is read. */
    public StoreReport run(boolean quick) throws IOException {
        Set<String> days = new TreeSet<>(store.days());
        days.addAll(ledger.read(tx -> tx.storedFiles().days()));
        LongSummaryStatistics good = new LongSummaryStatistics();
        List<String> faults = new ArrayList<>();
        List<String> unknown = new ArrayList<>();
        for (String day : days) {
            List<Blob> onDisk = store.blobsOf(day);
            for (StoredFiles.Held held : ledger.read(tx -> tx.storedFiles().starting(day + "/"))) {
                try {
                    good.accept(check(held, quick));
                } catch (IOException e) {
                    // A gateway may have replaced or removed it since the ledger was read.
                    if (ledger.read(tx -> tx.storedFiles().starting(held.blob().name()))
                            .contains(held)) {
                        faults.add(describe(held, e));
                    }
                }
            }
            Set<Blob> known = ledger.read(tx -> tx.blobsStarting(day + "/"));
            onDisk.stream()
                    .filter(blob -> !known.contains(blob) && Files.exists(store.path(blob)))
                    .forEach(blob -> unknown.add("store/" + blob.name()));
        }
        return new StoreReport(good.getCount(), good.getSum(), faults, unknown);
    }

    /** Throws unless a file of this size and digest is the one that the ledger means. */
    static void require(StoredFiles.Held held, long bytes, @Nullable String sha256) throws IOException {
        if (held.bytes() != null && held.bytes() != bytes) {
            throw new IOException("it has " + bytes + " bytes, and the ledger says " + held.bytes());
        }
        if (held.sha256() != null && sha256 != null && !held.sha256().equals(sha256)) {
            throw new IOException("its bytes have changed");
        }
    }

    static String describe(StoredFiles.Held held, IOException fault) {
        return held.name() + " (store/" + held.blob().name() + "): "
                + (fault instanceof NoSuchFileException
                        ? "it is missing"
                        : fault instanceof FileSystemException ? fault.toString() : fault.getMessage());
    }

    private long check(StoredFiles.Held held, boolean quick) throws IOException {
        Path file = store.path(held.blob());
        long bytes = Files.size(file);
        require(
                held,
                bytes,
                quick
                        ? null
                        : MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString());
        return bytes;
    }
}
