/** Endpoints that speak HTTP: another gateway's exchange port, and plain web servers. */
package io.batchgate.transfer.http;
