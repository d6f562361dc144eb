package io.batchgate.transfer.sync;

import io.batchgate.message.Message;
import io.batchgate.transfer.endpoint.DeclinedException;
import io.batchgate.transfer.endpoint.RemoteFile;
import io.batchgate.transfer.endpoint.UploadSource;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A file as the source's listing showed it. */
record SourceFile(FolderSync.Side side, String path, RemoteFile listed) implements UploadSource {
    @Override
    public long size() {
        return listed.size();
    }

    /** A digest would mean reading the file twice, perhaps over a slow connection. */
    @Override
    public String version() {
        return listed.size() + " " + listed.modified();
    }

    @Override
    public InputStream open(long offset) throws IOException {
        return side.endpoint().read(side.path(path), offset);
    }

    @Override
    public void confirm() throws IOException {
        if (hasChanged()) {
            throw new DeclinedException(Message.of("transfer.sync.changed-while-read", path), null);
        }
    }

    boolean hasChanged() throws IOException {
        return side.endpoint().stat(side.path(path)).filter(this::looksLike).isEmpty();
    }

    /** Whether size and time agree, as finely as both sides keep time. */
    boolean looksLike(RemoteFile other) {
        Instant ours = listed.modified();
        Instant theirs = other.modified();
        ChronoUnit unit = isWholeSecond(ours) || isWholeSecond(theirs) ? ChronoUnit.SECONDS : ChronoUnit.MILLIS;
        return listed.size() == other.size() && ours.truncatedTo(unit).equals(theirs.truncatedTo(unit));
    }

    private static boolean isWholeSecond(Instant time) {
        return time.equals(time.truncatedTo(ChronoUnit.SECONDS));
    }
}
