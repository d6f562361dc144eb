/** Removes files that are past their feed's {@code keep}. */
package io.batchgate.gateway.monitoring.retention;
