package io.batchgate.naming;

/** What a file's name says of its feed. A feed's history is identified by this key. */
public record FeedKey(String source, String description, Frequency frequency) {}
