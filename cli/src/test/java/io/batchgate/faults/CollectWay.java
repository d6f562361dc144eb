package io.batchgate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.batchgate.faults.check.Content;
import io.batchgate.faults.check.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/**
 * Leaves files on the partner's server, where the gateways collect them. A file counts as acknowledged as soon as it
 * lies there. It is replaced only after the gateways have removed it, or have returned a receipt that rejects it.
 */
final class CollectWay implements Way {
    private final Path folder;
    private final Map<String, Left> left = new HashMap<>();

    private record Left(Content content, String sha256, Path data, Path control) {}

    CollectWay(Path folder) {
        this.folder = folder;
    }

    @Override
    public Attempt begin(Drop drop, Map<String, byte[]> data) {
        String name = Iterables.getOnlyElement(data.keySet());
        Content content = drop.content();
        Left next = new Left(
                content, Digests.of(content.bytes()), folder.resolve(name), folder.resolve(drop.controlName(data)));
        return () -> {
            Left earlier = left.remove(content.path());
            if (earlier != null) {
                awaitTaken(earlier);
                Files.deleteIfExists(earlier.control());
                Files.deleteIfExists(earlier.data());
            }
            forgetRemoved();
            place(next.data(), data.get(name));
            place(next.control(), drop.control(data).getBytes(UTF_8));
            left.put(content.path(), next);
        };
    }

    @Override
    public void finish() {
        left.values().forEach(this::awaitTaken);
    }

    /** Each round lists every recent folder, so with hundreds of empty ones a correction would wait ever longer. */
    private void forgetRemoved() throws IOException {
        for (Left file : List.copyOf(left.values())) {
            if (file.content().isAcceptable() && isTaken(file)) {
                left.remove(file.content().path());
                Path emptied = file.data().getParent();
                while (!emptied.equals(folder) && Files.exists(emptied) && PathUtils.isEmptyDirectory(emptied)) {
                    Files.delete(emptied);
                    emptied = emptied.getParent();
                }
            }
        }
    }

    private void awaitTaken(Left file) {
        if (!isTaken(file)) {
            await("the collection of " + file).atMost(Sender.PATIENCE).until(() -> isTaken(file));
        }
    }

    private boolean isTaken(Left file) {
        if (file.content().isAcceptable()) {
            return Files.notExists(file.data()) && Files.notExists(file.control());
        }
        try {
            String receipt =
                    Files.readString(folder.resolve("receipts/" + file.content().path() + ".json"));
            return receipt.contains("\"rejected\"") && receipt.contains(file.sha256());
        } catch (IOException e) {
            return false;
        }
    }

    private void place(Path file, byte[] bytes) throws IOException {
        Files.createDirectories(file.getParent());
        Files.move(Files.write(folder.resolveSibling("next"), bytes), file, StandardCopyOption.ATOMIC_MOVE);
    }
}
