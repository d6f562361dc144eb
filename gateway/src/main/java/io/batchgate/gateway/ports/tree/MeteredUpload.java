package io.batchgate.gateway.ports.tree;

import io.batchgate.gateway.intake.UploadHandle;
import io.batchgate.gateway.monitoring.activity.Meters;
import java.io.IOException;
import java.time.Instant;

/** An upload that keeps to its bandwidth, and shows among the transfers until it ends. */
public record MeteredUpload(UploadHandle receiver, Meters.Meter meter) implements UploadHandle {
    @Override
    public void write(long offset, byte[] bytes, int start, int length) throws IOException {
        meter.pass(offset, length);
        receiver.write(offset, bytes, start, length);
    }

    @Override
    public long size() {
        return receiver.size();
    }

    @Override
    public void setSize(long size) throws IOException {
        if (size > receiver.size()) {
            meter.expect(size);
        }
        receiver.setSize(size);
    }

    @Override
    public void setModified(Instant time) {
        receiver.setModified(time);
    }

    @Override
    public void vouch(String sha256) {
        receiver.vouch(sha256);
    }

    @Override
    public void sync() throws IOException {
        receiver.sync();
    }

    @Override
    public void finish() throws IOException {
        try (meter) {
            receiver.finish();
        }
    }

    @Override
    public void cut() {
        try (meter) {
            receiver.cut();
        }
    }
}
