/**
 * Loads typed rows into databases. {@link io.batchgate.loader.Warehouse} is the way in. {@code LoadTransaction} and {@code ChangeTransaction} hold
 * the exactly-once logic, and each kind of database gives it a {@code Backend} and a {@code Session}.
 */
package io.batchgate.loader;
