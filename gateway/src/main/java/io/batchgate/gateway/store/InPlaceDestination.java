package io.batchgate.gateway.store;

import java.io.IOException;

/**
 * A file that lies in the local store from the start, and only has to be synced. A small file's sender spends most of its
 * time on round trips, so the syncs are made during those.
 */
final class InPlaceDestination implements BlobWriter.Destination {
    /** Most clients send this much in one request, so a shorter start is likely to be the whole file. */
    private static final int USUAL_REQUEST = 32 * 1024;

    private final LocalBlobStore files;
    private final Blob blob;
    private boolean folderSynced;
    private boolean maySyncEarly;

    /** An encrypted file gets its last bytes only when it is finished. */
    InPlaceDestination(LocalBlobStore files, Blob blob, boolean encrypted) {
        this.files = files;
        this.blob = blob;
        this.maySyncEarly = !encrypted;
    }

    @Override
    public void idle(BlobWriter writer) throws IOException {
        if (maySyncEarly && writer.size() > 0 && writer.size() < USUAL_REQUEST) {
            maySyncEarly = false;
            writer.sync();
        }
        syncFolder();
    }

    @Override
    public void publish(BlobWriter writer) throws IOException {
        writer.sync();
        syncFolder();
    }

    private void syncFolder() throws IOException {
        if (!folderSynced) {
            files.syncFolderOf(blob);
            folderSynced = true;
        }
    }
}
