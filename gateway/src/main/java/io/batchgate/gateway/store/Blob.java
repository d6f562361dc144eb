package io.batchgate.gateway.store;

/**
 * The name of one file in the store. The store makes it up, so nothing that a client typed becomes a path on disk.
 */
public record Blob(String name) {}
