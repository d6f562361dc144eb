package io.batchgate.gateway.intake;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;

/** An upload under way. It ends with {@link #finish} or {@link #abort}, or when another one opens the same file. */
public interface UploadHandle {
    void write(long offset, byte[] bytes, int start, int length) throws IOException;

    /** Writes a stream after what is there. */
    default void append(InputStream content) throws IOException {
        byte[] buffer = new byte[1 << 16];
        for (int count; (count = content.read(buffer)) >= 0; ) {
            write(size(), buffer, 0, count);
        }
    }

    long size();

    /** Cuts or lengthens the file, in the place of any size that was set or announced before. */
    void setSize(long size) throws IOException;

    /** Takes the client's word that the whole file has this many bytes. It is not finished with fewer. */
    void announceSize(long size) throws IOException;

    /** Drops the bytes from this offset on, which are about to be sent again. */
    void rewind(long offset) throws IOException;

    void setModified(Instant time);

    /** Gives the SHA-256, in hex, that the whole file must have. For data it stands in for the control file. */
    void vouch(String sha256);

    /** Says that the client has all its replies, and that its next request has not come yet. */
    default void idle() {}

    /** Puts what has been written on disk. It acknowledges nothing. */
    void sync() throws IOException;

    /**
     * Takes the client's word that it has sent all. Once this returns, the upload is on disk and in the ledger, and may
     * be acknowledged. If it throws, as it does after any failed write, the upload is interrupted.
     */
    void finish() throws IOException;

    /** Ends an upload that its client did not finish. What is intact stays, to be resumed, and is never checked. */
    void abort();
}
