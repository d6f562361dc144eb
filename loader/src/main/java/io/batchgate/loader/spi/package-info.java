/**
 * All that the gateway sees of a warehouse. {@link io.batchgate.loader.spi.Warehouse} is the entry point, and each kind
 * of database provides a {@link io.batchgate.loader.spi.WarehouseFactory}.
 */
package io.batchgate.loader.spi;
