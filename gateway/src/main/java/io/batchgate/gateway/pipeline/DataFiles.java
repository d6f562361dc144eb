package io.batchgate.gateway.pipeline;

/** Makes the one reader of a file's content, so that its check and its loads see the same rows. */
public final class DataFiles {
private DataFiles() {}

public static DataFile of(Content content, Layout layout, FilePath path, Limits limits, Path scratch) {
return new DataFile(content, layout, path.folder().date(), path.extent() == Extent.ALL, new ReadLimits(limits.recordSize(), scratch));
}
}
