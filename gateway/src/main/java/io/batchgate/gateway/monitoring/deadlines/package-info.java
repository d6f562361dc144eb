/** When things are due, how they stand, and the alerts that only the passing of time can raise. */
package io.batchgate.gateway.monitoring.deadlines;
