package io.batchgate.transfer.endpoint;

import io.batchgate.message.Message;
import io.batchgate.transfer.Throttle;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.LongConsumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Puts a file at an endpoint so that its name never shows a part of it: under a temporary name, verified, and renamed.
 * After a failure, the same call on a new connection goes on from where this one was interrupted.
 */
public final class AtomicUpload {
    /** A server writes in order, so what an interruption or a crash can spoil is the end. */
    private static final int TAIL_COMPARED = 256 * 1024;

    public static final String CONTROL_SUFFIX = ".ok";

    private AtomicUpload() {}

    /** The progress is told the bytes at the remote side, counting those on their way, and first where it resumes. */
    public static void put(
            Endpoint endpoint, UploadSource source, String path, Throttle throttle, LongConsumer progress)
            throws IOException {
        clearOtherVersions(endpoint, path, TemporaryName.of(path, source.version()));
        endpoint.rename(stage(endpoint, source, path, throttle, progress), path);
    }

    /** For a file too small to be worth resuming. */
    public static void put(Endpoint endpoint, byte[] content, String path) throws IOException {
        String temporary = TemporaryName.of(path, HexFormat.of().formatHex(content));
        endpoint.write(temporary, 0, new ByteArrayInputStream(content), content.length);
        requireSize(endpoint, temporary, content.length);
        endpoint.rename(temporary, path);
    }

    /** Does all but the renaming, and returns the temporary path. */
    public static String stage(
            Endpoint endpoint, UploadSource source, String path, Throttle throttle, LongConsumer progress)
            throws IOException {
        String temporary = TemporaryName.of(path, source.version());
        long offset = resumable(endpoint, source, temporary, throttle);
        progress.accept(offset);
        // Even with nothing left to send: the interruption may have come before the file was synced and closed.
        try (InputStream content = source.open(offset)) {
            endpoint.write(
                    temporary, offset, counted(throttle.slow(content), offset, progress), source.size() - offset);
        }
        try {
            source.confirm();
        } catch (IOException e) {
            IOUtils.closeQuietly(() -> endpoint.delete(temporary), e::addSuppressed);
            throw e;
        }
        requireSize(endpoint, temporary, source.size());
        return temporary;
    }

    private static long resumable(Endpoint endpoint, UploadSource source, String temporary, Throttle throttle)
            throws IOException {
        try {
            // Sending so little again costs no more than comparing it.
            long size = source.size() <= TAIL_COMPARED
                    ? 0
                    : endpoint.stat(temporary).map(RemoteFile::size).orElse(0L);
            if (size == 0 || size > source.size()) {
                return 0;
            }
            int length = (int) Math.min(size, TAIL_COMPARED);
            byte[] ours;
            try (InputStream content = source.open(size - length)) {
                ours = content.readNBytes(length);
            }
            try (InputStream theirs = endpoint.read(temporary, size - length)) {
                return Arrays.equals(ours, throttle.slow(theirs).readNBytes(length)) ? size : 0;
            }
        } catch (IOException e) {
            // A partner's folder may let us write and not read, which must not stop a delivery.
            DeclinedException.throwIfFatal(e);
            return 0;
        }
    }

    /** One listing serves the path and its control file. */
    private static void clearOtherVersions(Endpoint endpoint, String path, String temporary) throws IOException {
        String folder = RemotePaths.parent(temporary);
        String dataStem = TemporaryName.stem(temporary);
        String controlStem = TemporaryName.stem(TemporaryName.of(path + CONTROL_SUFFIX, ""));
        try {
            for (RemoteFile file : endpoint.list(folder)) {
                String found = RemotePaths.join(folder, file.name());
                if ((found.startsWith(dataStem) && !found.equals(temporary)) || found.startsWith(controlStem)) {
                    endpoint.delete(found);
                }
            }
        } catch (IOException e) {
            DeclinedException.throwIfFatal(e);
        }
    }

    private static void requireSize(Endpoint endpoint, String temporary, long size) throws IOException {
        long found = endpoint.stat(temporary).map(RemoteFile::size).orElse(-1L);
        if (found != size) {
            throw new DeclinedException(
                    found < 0
                            ? Message.of("transfer.upload-missing", temporary, size)
                            : Message.of("transfer.upload-size-differs", temporary, found, size),
                    null);
        }
    }

    private static InputStream counted(InputStream content, long offset, LongConsumer progress) {
        return new ProxyInputStream(content) {
            private long position = offset;

            @Override
            protected void afterRead(int count) {
                if (count > 0) {
                    position += count;
                    progress.accept(position);
                }
            }
        };
    }
}
