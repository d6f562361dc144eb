package io.batchgate.validator.layout;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a file's bytes become records and fields.
 *
 * @param terminator ends a record; null means LF or CRLF
 * @param quote encloses a field as in RFC 4180; null means that quotes are data
 * @param nulls spellings of NULL besides the empty field
 */
public record Format(
        Charset encoding,
        String delimiter,
        @Nullable String terminator,
        @Nullable String quote,
        boolean header,
        List<String> nulls) {}
