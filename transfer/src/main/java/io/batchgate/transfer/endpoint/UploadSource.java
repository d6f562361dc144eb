package io.batchgate.transfer.endpoint;

import java.io.IOException;
import java.io.InputStream;

/** Content that can be uploaded in several attempts. */
public interface UploadSource {
    long size();

    /** Changes whenever the content does. Only what an attempt left of the same version is resumed. */
    String version();

    InputStream open(long offset) throws IOException;

    /** Throws unless what the latest stream gave belongs to this version. The stream has been read and closed. */
    void confirm() throws IOException;
}
