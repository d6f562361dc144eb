package io.batchgate.validator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.Format;
import io.batchgate.validator.text.Buffer;

/** Lets a writer ask the reader's own scanner where a record of a delimited format ends. */
public final class DelimitedRecords {
    private DelimitedRecords() {}

    /** Whether the text and its terminator are exactly one record. A quote or a backslash can hide the terminator. */
    public static boolean isOne(String record, Format format) {
        Buffer line = Buffer.of(record + format.terminatorOrLineFeed());
        RecordScanner scanner = new RecordScanner(format, 0);
        scanner.scan(line.array(), 0, line.length());
        return scanner.end() == record.getBytes(UTF_8).length;
    }
}
