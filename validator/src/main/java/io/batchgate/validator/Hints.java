package io.batchgate.validator;

import io.batchgate.validator.layout.Format;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.text.Transcoder;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Guesses which setting would make a record readable. A guess only ever goes into a message. */
final class Hints {
    /** How many bytes of a record are worth looking at. */
    static final int SAMPLE = 32 * 1024;

    static final String TRAILING_DELIMITER =
            "it ends with the delimiter: leave that out, or have the feed set trailing-delimiter: true";

    /** Each comes before those that are part of it. */
    private static final List<String> DELIMITERS = List.of(
            "|+|",
            "|@|",
            "|!|",
            "|#|",
            "~|~",
            "@!@",
            "~@~",
            "\u001b\u001c",
            "||",
            "|",
            "\t",
            ";",
            ",",
            "\u0001",
            "\u0003",
            "\u0007",
            "\u000f",
            "\u001b",
            "\u001c",
            "\u001d",
            "\u001f",
            "~",
            "^");

    private static final Set<String> NULL_SPELLINGS = Set.of(
            "NULL", "\\N", "NA", "N/A", "#N/A", "NAN", "NONE", "NIL", "-", "--", "?", ".", "0000-00-00", "00000000");

    private Hints() {}

    /** Names a common delimiter that would split the record into a fitting number of fields. */
    static Optional<String> delimiter(String record, Format format, IntPredicate fits) {
        for (String other : DELIMITERS) {
            int fields = 1;
            for (int at = record.indexOf(other); at >= 0; at = record.indexOf(other, at + other.length())) {
                fields++;
            }
            if (fields > 1 && !other.equals(format.delimiter()) && fits.test(fields)) {
                return Optional.of("its fields seem to be apart by " + Wording.quoted(other) + ": use "
                        + Wording.quoted(format.delimiter()) + ", or have the feed set "
                        + Wording.setting("delimiter", other));
            }
        }
        return Optional.empty();
    }

    /** Names a line end inside the record that is not the feed's terminator. */
    static Optional<String> terminator(String record, Format format) {
        for (String other : List.of("\r\n", "\n", "\r", "\u0085")) {
            if (record.contains(other)) {
                boolean isTerminator =
                        format.terminator() == null ? other.endsWith("\n") : other.equals(format.terminator());
                return isTerminator
                        ? Optional.empty()
                        : Optional.of("its lines seem to end with " + Wording.quoted(other) + ": use "
                                + terminatorName(format) + ", or have the feed set "
                                + Wording.setting("terminator", other));
            }
        }
        return Optional.empty();
    }

    /** Points out a character that may be half of another one, joined with the delimiter that followed it. */
    static Optional<String> swallowedDelimiter(String record, Format format) {
        Charset encoding = format.encoding();
        char first = format.delimiter().charAt(0);
        if (Transcoder.canFindInBytes(encoding, "\n") && !Transcoder.canFindInBytes(encoding, "|")) {
            for (int at = 0; at < record.length(); at++) {
                String character = record.substring(at, at + 1);
                byte[] bytes = record.charAt(at) < 0x80 ? new byte[0] : character.getBytes(encoding);
                if (bytes.length == 2 && bytes[1] == first) {
                    return Optional.of(Wording.quoted(character) + " may be half a " + encoding
                            + " character joined with the delimiter: cut values at whole characters");
                }
            }
        }
        return Optional.empty();
    }

    /** The end of a message on a bad value, if cleansing would make it good or it looks like a NULL. */
    static String cleansing(String value, boolean isText, Predicate<String> takes) {
        if (value.length() > SAMPLE) {
            return "";
        }
        String trimmed = value.replaceAll("^\\h++|(?<!\\h)\\h++$", "");
        if (!trimmed.equals(value) && takes.test(trimmed)) {
            return "; without its outer spaces it would do: have the feed set trim: true";
        }
        String narrow = Normalizer.normalize(trimmed, Normalizer.Form.NFKC);
        if (trimmed.chars().anyMatch(each -> each > 0xFF00 && each <= 0xFF5E) && takes.test(narrow)) {
            return "; it has full-width characters: have the feed set half-width: true";
        }
        return !isText && NULL_SPELLINGS.contains(value.toUpperCase(Locale.ROOT))
                ? "; if it means NULL, have the feed set "
                        + Wording.setting("nulls", value).replaceFirst(": ", ": [") + "]"
                : "";
    }

    static String encoding(Format format) {
        return "has bytes that are not " + format.encoding() + "; send whole " + format.encoding()
                + " characters, or have the feed set the encoding that the file has (damaged: strip would drop them)";
    }

    static String terminatorName(Format format) {
        return format.terminator() == null ? "LF or CRLF" : Wording.quoted(format.terminator());
    }
}
