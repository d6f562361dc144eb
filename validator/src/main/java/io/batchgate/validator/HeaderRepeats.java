package io.batchgate.validator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.Format;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Swar;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The records that belong to a file's header though they stand below it: the header again, or a line of dashes. Every
 * record is asked about, so both tests give up at the first byte that differs.
 */
final class HeaderRepeats {
    static final HeaderRepeats NONE = new HeaderRepeats(new byte[0][], Format.DEFAULT);

    private static final Pattern DASHES = Pattern.compile("[-+ ]+");
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private final byte[][] headings;
    private final Format format;

    private HeaderRepeats(byte[][] headings, Format format) {
        this.headings = headings;
        this.format = format;
    }

    /** Takes the header as it was scanned, with its fields still as they were sent. */
    static HeaderRepeats of(RecordScanner header, int fields, Buffer text, Format format) {
        byte[] bytes = text.array();
        return new HeaderRepeats(
                IntStream.range(0, fields)
                        .mapToObj(field -> {
                            int start = skipSpaces(bytes, header.start(field), header.end(field));
                            return Arrays.copyOfRange(bytes, start, dropSpaces(bytes, start, header.end(field)));
                        })
                        .toArray(byte[][]::new),
                format);
    }

    /** Takes a record whose fields are still as they were sent, and whether it comes straight after the header. */
    boolean includes(RecordScanner record, Buffer text, boolean first) {
        return headings.length > 0 && (isHeader(record, text.array()) || isDashes(record, text, first));
    }

    private boolean isHeader(RecordScanner record, byte[] bytes) {
        if (record.fields() != headings.length && format.fixed() == null) {
            return false;
        }
        for (int field = 0; field < headings.length; field++) {
            if (!isHeading(field, bytes, record.start(field), record.end(field))) {
                return false;
            }
        }
        return true;
    }

    private boolean isHeading(int field, byte[] bytes, int from, int to) {
        // Files that were joined keep each one's byte order mark.
        int start = skipSpaces(bytes, Swar.startsWith(bytes, from, to, BYTE_ORDER_MARK) ? from + 3 : from, to);
        byte[] heading = headings[field];
        if (dropSpaces(bytes, start, to) - start != heading.length) {
            return false;
        }
        for (int at = 0; at < heading.length; at++) {
            // One word alone is too little to go by, unless it is spelled the same.
            if (bytes[start + at] != heading[at]
                    && (headings.length == 1 || lowerCase(bytes[start + at]) != lowerCase(heading[at]))) {
                return false;
            }
        }
        return true;
    }

    /** Senders also write one or two dashes for a missing value, so it takes more than that. */
    private boolean isDashes(RecordScanner record, Buffer text, boolean first) {
        byte[] bytes = text.array();
        int start = skipSpaces(bytes, record.start(0), record.end(0));
        if (start < record.end(0) && bytes[start] != '-' && bytes[start] != '+') {
            return false;
        }
        for (int at = start; at < record.end(0); at++) {
            if (bytes[at] != '-' && bytes[at] != '+' && bytes[at] != ' ') {
                return false;
            }
        }
        if (start == record.end(0) || (!first && headings.length == 1)) {
            return false;
        }
        List<String> values = record.fields() == 0
                ? List.of(record.text(text, Integer.MAX_VALUE).strip())
                : IntStream.range(0, record.keptFields())
                        .mapToObj(field -> record.field(text, field).strip())
                        .toList();
        return values.stream().allMatch(value -> DASHES.matcher(value).matches())
                && values.stream().anyMatch(value -> value.contains(first ? "--" : "---"))
                && !format.nulls().containsAll(values);
    }

    private static int lowerCase(byte letter) {
        return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
    }

    private static int skipSpaces(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] == ' ') {
            at++;
        }
        return at;
    }

    private static int dropSpaces(byte[] bytes, int from, int to) {
        int at = to;
        while (at > from && bytes[at - 1] == ' ') {
            at--;
        }
        return at;
    }
}
