/** What the gateway notes of who comes and goes: logins, refusals, contacts and transfers. */
package io.batchgate.gateway.monitoring.activity;
