package io.batchgate.transfer;

import io.batchgate.message.Message;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.TaggedInputStream;

/** The {@code .gz} wrapper. The JDK's reader is not used, since it silently drops a damaged later member. */
public final class Gzip {
    private static final int BUFFER = 1 << 16;

    private Gzip() {}

    /**
     * The content of all members. Reading to the end proves it whole, or throws {@link DamagedArchiveException}. The
     * caller closes the archive.
     */
    public static InputStream unwrap(InputStream archive) throws IOException {
        TaggedInputStream source = new TaggedInputStream(archive);
        InputStream content;
        try {
            content = GzipCompressorInputStream.builder()
                    .setInputStream(new BufferedInputStream(source, BUFFER))
                    .setDecompressConcatenated(true)
                    .get();
        } catch (IOException e) {
            source.throwIfCauseOf(e);
            throw new DamagedArchiveException(Message.of("transfer.not-gzip"), e);
        }
        return new ProxyInputStream(content) {
            @Override
            protected void handleIOException(IOException e) throws IOException {
                source.throwIfCauseOf(e);
                throw new DamagedArchiveException(Message.of("transfer.gzip-damaged"), e);
            }
        };
    }
}
