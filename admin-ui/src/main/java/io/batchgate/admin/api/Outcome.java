package io.batchgate.admin.api;

/** What follows from a change, in the gateway's words. */
record Outcome(String message) {}
