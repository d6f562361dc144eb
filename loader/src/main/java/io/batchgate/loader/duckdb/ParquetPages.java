package io.batchgate.loader.duckdb;

import java.util.List;

/** A batch of rows, as one Parquet data page for each column. */
record ParquetPages(int rows, List<byte[]> pages) {}
