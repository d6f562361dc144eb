package io.batchgate.gateway.store;

/** A file that is whole and synced to disk. */
public record StoredBlob(Blob blob, long bytes, String sha256) {}
