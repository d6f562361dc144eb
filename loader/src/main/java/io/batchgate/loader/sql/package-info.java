/**
 * The logic that SQL databases share. {@code AppendTransaction} and {@code ChangeTransaction} load each file exactly
 * once. A back end supplies a {@code SqlWarehouse}, which leads to its {@code SqlDialect} and {@code BulkWriter}.
 */
package io.batchgate.loader.sql;
