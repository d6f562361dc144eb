package io.batchgate.gateway.ports.collect;

import io.batchgate.naming.FilePath;
import io.batchgate.transfer.endpoint.RemoteFile;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A data file at an endpoint, with its control file.
 *
 * @param control null on a feed that has none
 */
record RemotePair(FilePath path, RemoteFile data, @Nullable RemoteFile control) {
    /** The data first, as a sender would drop them. */
    List<RemoteFile> halves() {
        return control == null ? List.of(data) : List.of(data, control);
    }

    String nameOf(RemoteFile half) {
        return path.folder() + "/" + half.name();
    }

    Instant modified() {
        return Collections.max(halves().stream().map(RemoteFile::modified).toList());
    }

    /** An empty control file counts only after the data. */
    boolean isComplete() {
        return control == null
                || control.size() > "\r\n".length()
                || !control.modified().isBefore(data.modified());
    }

    /** What tells one content of a remote file from the next. */
    static String stamp(RemoteFile file) {
        return file.size() + "-" + file.modified().toEpochMilli();
    }
}
