package io.batchgate.gateway.ledger;

import io.batchgate.naming.FeedKey;

/** A feed or a job as the ledger knows it. A feed goes by source, name and frequency, so its file can be renamed. */
public record Subject(String key) {
    public static Subject of(FeedKey feed) {
        return new Subject(feed.source() + "/" + feed.description() + "/" + feed.frequency());
    }

    public static Subject ofJob(String id) {
        return new Subject("job " + id);
    }
}
