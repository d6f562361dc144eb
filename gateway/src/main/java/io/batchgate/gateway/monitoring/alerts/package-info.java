/** Takes the ledger's alerts to webhooks and mail recipients, until each has them. */
package io.batchgate.gateway.monitoring.alerts;
