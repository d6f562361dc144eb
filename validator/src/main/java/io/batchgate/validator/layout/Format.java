package io.batchgate.validator.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.problem.Wording;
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
        List<String> nulls) {
    public static final Format DEFAULT = new Format(UTF_8, "|", null, null, false, List.of());

    public Format {
        nulls = List.copyOf(nulls);
        if (encoding.newDecoder().isAutoDetecting()) {
            throw new LayoutException("encoding", encoding + " guesses; name the encoding that the files have");
        }
        checkMark("delimiter", delimiter, encoding);
        if (terminator == null) {
            if (delimiter.contains("\n") || delimiter.contains("\r")) {
                throw new LayoutException(
                        "delimiter", "the delimiter holds a line end, which ends a record unless terminator is set");
            }
        } else {
            checkMark("terminator", terminator, encoding);
            // A terminator may hold the delimiter, as "|\n" does, since it is looked for first.
            if (delimiter.contains(terminator)
                    || terminator.replace(delimiter, "").isEmpty()) {
                throw new LayoutException(
                        "delimiter",
                        "the delimiter " + Wording.quoted(delimiter) + " cannot be told from the terminator "
                                + Wording.quoted(terminator));
            }
        }
        if (quote != null) {
            checkMark("quote", quote, encoding);
            if (quote.codePointCount(0, quote.length()) != 1) {
                throw new LayoutException("quote", "the quote must be one character");
            }
            if (delimiter.contains(quote) || (terminator == null ? "\r\n" : terminator).contains(quote)) {
                throw new LayoutException(
                        "quote", "the quote " + Wording.quoted(quote) + " is also in the delimiter or the terminator");
            }
        }
    }

    /** The quote of a feed that names none. */
    public static @Nullable String defaultQuote(String delimiter) {
        return delimiter.equals(",") || delimiter.equals(";") ? "\"" : null;
    }

    private static void checkMark(String key, String mark, Charset encoding) {
        if (mark.isEmpty()) {
            throw new LayoutException(key, "the " + key + " cannot be empty");
        }
        if (encoding.canEncode() && !encoding.newEncoder().canEncode(mark)) {
            throw new LayoutException(
                    key, "the " + key + " " + Wording.quoted(mark) + " does not exist in " + encoding);
        }
    }
}
