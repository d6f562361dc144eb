package io.batchgate.transfer.http;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.batchgate.transfer.endpoint.EndpointErrors;
import io.batchgate.transfer.endpoint.ShortContentException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.http.io.entity.InputStreamEntity;
import org.jspecify.annotations.Nullable;

/** An upload's body. A socket's time-out covers only reading, so a timer ends a write that makes no progress. */
final class UploadEntity extends HttpEntityWrapper {
    private static final int CHUNK = 64 << 10;
    private static final ScheduledThreadPoolExecutor TIMER = new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("http-stalls")
                    .build());

    static {
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private final Duration timeout;
    private final Runnable abort;
    private volatile boolean stalled;
    private @Nullable IOException localFault;

    UploadEntity(InputStream content, long count, Duration timeout, Runnable abort) {
        super(new InputStreamEntity(content, count, ContentType.APPLICATION_OCTET_STREAM));

        this.timeout = timeout;
        this.abort = abort;
    }

    /** The true reason for a failed request, which the client sees only as a closed connection. */
    IOException explain(IOException failure, EndpointErrors errors) {
        return stalled ? errors.network(new SocketTimeoutException()) : Objects.requireNonNullElse(localFault, failure);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        byte[] buffer = new byte[(int) Math.min(getContentLength(), CHUNK)];
        for (long left = getContentLength(); left > 0; ) {
            int length = read(buffer, left);
            Future<?> alarm = TIMER.schedule(this::giveUp, timeout.toMillis(), TimeUnit.MILLISECONDS);
            try {
                out.write(buffer, 0, length);
                out.flush();
            } finally {
                alarm.cancel(false);
            }
            left -= length;
        }
    }

    /** The content stays its owner's to close. */
    @Override
    public void close() {}

    private int read(byte[] buffer, long left) throws IOException {
        try {
            int length = getContent().read(buffer, 0, (int) Math.min(left, CHUNK));
            if (length < 0) {
                throw new ShortContentException(left);
            }
            return length;
        } catch (IOException e) {
            localFault = e;
            throw e;
        }
    }

    private void giveUp() {
        stalled = true;
        abort.run();
    }
}
