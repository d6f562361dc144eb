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
    private final boolean encrypted;
    private boolean folderSynced;
    private boolean syncedEarly;

    InPlaceDestination(LocalBlobStore files, Blob blob, boolean encrypted) {
        this.files = files;
        this.blob = blob;
        this.encrypted = encrypted;
    }

    @Override
    public void idle(BlobWriter writer) throws IOException {
        // Until an encrypted file is complete, a copy in another form may take its place in the folder.
        if (encrypted) {
            return;
        }
        if (!syncedEarly && writer.size() > 0 && writer.size() < USUAL_REQUEST) {
            syncedEarly = true;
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
