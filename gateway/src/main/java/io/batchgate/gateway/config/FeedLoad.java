package io.batchgate.gateway.config;

/** One of a feed's loads for one of its targets. */
public record FeedLoad(Feed feed, String target, LoadSettings settings) {
    /** Identifies it among the loads of its table, since a target loads a table only once. */
    public FeedTarget key() {
        return new FeedTarget(feed.key(), target);
    }

    public LoadRules rules() {
        return settings.rules();
    }
}
