/** The HTTPS exchange port, as an adapter on each system's tree. */
package io.batchgate.gateway.ports.https;
