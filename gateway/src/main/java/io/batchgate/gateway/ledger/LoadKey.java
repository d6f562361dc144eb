package io.batchgate.gateway.ledger;

import io.batchgate.gateway.config.FeedTarget;

/**
 * One of the loads of a feed and target.
 *
 * @param slot its number in {@link LoadSlots}
 */
public record LoadKey(Subject subject, String target, int slot) {
    public static LoadKey of(FeedTarget feed, int slot) {
        return new LoadKey(Subject.of(feed.feed()), feed.target(), slot);
    }

    /** The values for {@code subject = ? and target = ? and slot = ?}. */
    Object[] values() {
        return new Object[] {subject, target, slot};
    }
}
