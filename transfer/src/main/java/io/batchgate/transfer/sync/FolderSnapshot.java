package io.batchgate.transfer.sync;

import io.batchgate.message.Message;
import io.batchgate.transfer.endpoint.DeclinedException;
import io.batchgate.transfer.endpoint.RemoteFile;
import io.batchgate.transfer.endpoint.RemotePaths;
import io.batchgate.transfer.endpoint.TemporaryName;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** What one side holds, by path from its top. Uploads that are under way are kept apart from the files. */
final class FolderSnapshot {
    final NavigableMap<String, RemoteFile> files = new TreeMap<>();
    final TreeSet<String> folders = new TreeSet<>();
    final TreeSet<String> temporaries = new TreeSet<>();

    /** Why each folder that could not be listed whole could not. */
    final Map<String, Message> faults = new TreeMap<>();

    /** Far deeper than any real tree, for servers that show a link in a circle as a folder. */
    private static final int DEEPEST = 100;

    private FolderSnapshot() {}

    static FolderSnapshot take(FolderSync.Side side, boolean mayBeMissing) throws IOException {
        FolderSnapshot snapshot = new FolderSnapshot();
        snapshot.walk(side, "", 0, mayBeMissing);
        return snapshot;
    }

    private void walk(FolderSync.Side side, String folder, int depth, boolean mayBeMissing) throws IOException {
        if (depth > DEEPEST) {
            faults.put(folder, Message.of("transfer.sync.too-deep", folder));
            return;
        }
        for (RemoteFile entry : list(side, folder, mayBeMissing)) {
            String path = RemotePaths.join(folder, entry.name());
            if (entry.name().indexOf('\uFFFD') >= 0) {
                faults.put(path, Message.of("transfer.sync.name-not-utf8", path));
            } else if (entry.folder()) {
                folders.add(path);
                walk(side, path, depth + 1, mayBeMissing);
            } else if (TemporaryName.isOne(entry.name())) {
                temporaries.add(path);
            } else {
                files.put(path, entry);
            }
        }
    }

    private List<RemoteFile> list(FolderSync.Side side, String folder, boolean mayBeMissing) throws IOException {
        try {
            return side.endpoint().list(side.path(folder));
        } catch (NoSuchFileException e) {
            if (!mayBeMissing) {
                faults.put(folder, Message.of("transfer.sync.source-missing", e));
            }
        } catch (IOException e) {
            if (!DeclinedException.sparesConnection(e)) {
                throw e;
            }
            faults.put(folder, Message.from(e));
        }
        return List.of();
    }
}
