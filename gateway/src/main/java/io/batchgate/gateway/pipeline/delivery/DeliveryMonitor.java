package io.batchgate.gateway.pipeline.delivery;

import io.batchgate.message.Message;
import io.batchgate.transfer.Throttle;
import org.jspecify.annotations.Nullable;

/** Limits deliveries to their bandwidth, and hears how they go. */
public interface DeliveryMonitor {
    /** One transfer, until it is closed. */
    interface Progress extends AutoCloseable {
        Throttle throttle();

        /** For bytes that are throttled elsewhere. The first call says where the transfer resumes. */
        void reached(long bytes);

        @Override
        void close();
    }

    Progress begin(String system, String endpoint, String path, long bytes);

    /** Takes null if the endpoint has answered. */
    void contacted(String endpoint, @Nullable Message fault);
}
