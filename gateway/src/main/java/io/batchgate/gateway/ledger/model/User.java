package io.batchgate.gateway.ledger.model;

/**
 * A console login.
 *
 * @param stamp differs after a new password, and for a later user of the same name, so that old sessions can be ended
 */
public record User(String name, Role role, boolean hasToken, String stamp) {}
