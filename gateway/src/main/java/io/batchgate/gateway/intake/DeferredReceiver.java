package io.batchgate.gateway.intake;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A handle on a name that has an acknowledged but unchecked upload, which it leaves alone until the client uses the handle. A gateway
 * may carry out an open long after its connection was cut, when the sender has sent the file again elsewhere. Nobody
 * ever uses that handle, so it must not take the place of anything.
 */
final class DeferredReceiver implements Receiver {
    private final long startingSize;
    private final IOSupplier<Receiver> opening;
    private @Nullable Receiver opened;
    private @Nullable Instant modified;
    private @Nullable String vouched;
    private boolean ended;

    DeferredReceiver(long startingSize, IOSupplier<Receiver> opening) {
        this.startingSize = startingSize;
        this.opening = opening;
    }

    @Override
    public void write(long offset, byte[] bytes, int start, int length) throws IOException {
        opened().write(offset, bytes, start, length);
    }

    @Override
    public synchronized long size() {
        return opened == null ? startingSize : opened.size();
    }

    @Override
    public void setSize(long size) throws IOException {
        opened().setSize(size);
    }

    @Override
    public synchronized void setModified(Instant time) {
        modified = time;
    }

    @Override
    public synchronized void vouch(String sha256) {
        vouched = sha256;
    }

    @Override
    public void sync() throws IOException {
        opened().sync();
    }

    @Override
    public synchronized void finish() throws IOException {
        Receiver receiver = opened();
        Optional.ofNullable(modified).ifPresent(receiver::setModified);
        Optional.ofNullable(vouched).ifPresent(receiver::vouch);
        receiver.finish();
    }

    @Override
    public synchronized void cut() {
        ended = true;
        if (opened != null) {
            opened.cut();
        }
    }

    /** Ends it for a newer handle. If it is in use, the ledger's rules do that. */
    synchronized void giveWay() {
        ended = true;
    }

    private synchronized Receiver opened() throws IOException {
        if (opened == null) {
            if (ended) {
                throw DataReceiver.ended();
            }
            // If the opening fails, no later write may begin the file in its middle.
            ended = true;
            opened = opening.get();
        }
        return opened;
    }
}
