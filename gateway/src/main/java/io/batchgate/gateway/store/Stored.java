package io.batchgate.gateway.store;

/** A file that is whole and synced to disk. */
public record Stored(Blob blob, long bytes, String sha256) {}
