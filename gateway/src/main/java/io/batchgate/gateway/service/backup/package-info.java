/** Compares the store with the ledger, and copies both. */
package io.batchgate.gateway.service.backup;
