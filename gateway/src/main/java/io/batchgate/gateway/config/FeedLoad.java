package io.batchgate.gateway.config;

/** A feed's load for one of its targets. */
public record FeedLoad(Feed feed, String target, Target.LoadSettings settings) {
    public FeedTarget key() {
        return new FeedTarget(feed.key(), target);
    }

    public LoadRules rules() {
        return settings.rules();
    }
}
