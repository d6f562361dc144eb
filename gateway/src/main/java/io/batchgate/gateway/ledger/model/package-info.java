/** Plain values that the ledger keeps and the console shows. */
package io.batchgate.gateway.ledger.model;
