package io.batchgate.gateway.ports.tree;

import io.batchgate.gateway.intake.UploadHandle;
import io.batchgate.gateway.monitoring.activity.Meters;
import java.io.IOException;
import java.time.Instant;

/** An upload that keeps to its bandwidth, and shows among the transfers until it ends. */
public record MeteredUpload(UploadHandle handle, Meters.Meter meter) implements UploadHandle {
    @Override
    public void write(long offset, byte[] bytes, int start, int length) throws IOException {
        meter.pass(offset, length);
        handle.write(offset, bytes, start, length);
    }

    @Override
    public long size() {
        return handle.size();
    }

    @Override
    public void setSize(long size) throws IOException {
        if (size > handle.size()) {
            meter.expect(size);
        }
        handle.setSize(size);
    }

    @Override
    public void announceSize(long size) throws IOException {
        meter.expect(size);
        handle.announceSize(size);
    }

    @Override
    public void rewind(long offset) throws IOException {
        handle.rewind(offset);
    }

    @Override
    public void setModified(Instant time) {
        handle.setModified(time);
    }

    @Override
    public void vouch(String sha256) {
        handle.vouch(sha256);
    }

    @Override
    public void idle() {
        handle.idle();
    }

    @Override
    public void sync() throws IOException {
        handle.sync();
    }

    @Override
    public void finish() throws IOException {
        try (meter) {
            handle.finish();
        }
    }

    @Override
    public void abort() {
        try (meter) {
            handle.abort();
        }
    }
}
