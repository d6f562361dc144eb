package io.batchgate.admin.requests;

import io.batchgate.naming.FilePath;

/** A file's path, as the four segments of a URL. */
public final class FileAddress {
    public static final String PATTERN = "/files/{source}/{date}/{target}/{name}";

    private FileAddress() {}

    public static FilePath of(String source, String date, String target, String name) {
        return WireFormat.path(String.join("/", source, date, target, name));
    }
}
