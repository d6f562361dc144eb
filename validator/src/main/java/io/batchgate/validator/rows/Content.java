package io.batchgate.validator.rows;

import java.io.IOException;
import java.io.InputStream;

/** A file's bytes, which can be read more than once. */
@FunctionalInterface
public interface Content {
    InputStream open() throws IOException;
}
