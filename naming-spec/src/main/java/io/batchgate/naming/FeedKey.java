package io.batchgate.naming;

/** What a file's name says of its feed. A feed's history goes by this. */
public record FeedKey(String source, String description, Frequency frequency) {}
