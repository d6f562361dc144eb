package io.batchgate.gateway.config;

import io.batchgate.naming.FeedKey;
import io.batchgate.naming.FilePath;

/** A feed with one of its targets. Its files are loaded by one set of settings. */
public record FeedTarget(FeedKey feed, String target) {
    public static FeedTarget of(FilePath path) {
        return new FeedTarget(path.feed(), path.folder().target());
    }
}
