package io.batchgate.validator.infer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.rows.Content;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** A sample's first characters, which suggest the marks that are worth trying on it. */
record SampleHead(Charset encoding, String text) {
    private static final int BYTES = 128 << 10;
    private static final int MAX_CANDIDATES = 24;
    private static final int LONGEST_DELIMITER = 5;

    private static final String INVISIBLE = "\\x01-\\x08\\x0B\\x0C\\x0E-\\x19\\x1B-\\x1F\\x7F-\\x9F";
    private static final String STRONG = "|~^¦§¤€‖│｜" + INVISIBLE;
    private static final Pattern RUN = Pattern.compile("[" + STRONG + ",;\\t@!#$+*=%&:，；]+");
    private static final Pattern SINGLE = Pattern.compile("[" + STRONG + ",;\\t!#$，；]");

    /** Values often begin or end with the weaker characters, so those count only where they mirror each other. */
    private static final Pattern SEVERAL =
            Pattern.compile("[" + STRONG + "].*[" + STRONG + "]|([@!#$*%&:]).*\\1", Pattern.DOTALL);

    /** {@code named} is null if the user named no encoding. */
    static SampleHead of(Content content, @Nullable Charset named) throws IOException {
        try (BOMInputStream input = BOMInputStream.builder()
                .setInputStream(content.open())
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE,
                        new ByteOrderMark("GB18030", 0x84, 0x31, 0x95, 0x33))
                .setInclude(true)
                .get()) {
            Charset marked = input.hasBOM() ? Charset.forName(input.getBOMCharsetName()) : UTF_8;
            Charset encoding = Objects.requireNonNullElse(named, marked);
            return new SampleHead(encoding, new String(input.readNBytes(BYTES), encoding));
        }
    }

    /** Null for LF or CRLF. */
    @Nullable
    String terminator() {
        // Line ends inside quotes are data, and the head may end inside such a value.
        String unquoted = text.replaceAll("\"[^\"]*+(\"|$)", "");
        if (unquoted.contains("\n")) {
            return null;
        }
        return Stream.of("\r", "\u0085", "\u001e")
                .filter(unquoted::contains)
                .findFirst()
                .orElse(null);
    }

    /** What might be the delimiter, the most frequent first. */
    List<String> delimiters() {
        String terminator = Objects.requireNonNullElse(terminator(), "\n");
        Map<String, Integer> counts = new TreeMap<>();
        RUN.matcher(text).results().map(MatchResult::group).forEach(run -> {
            for (int start = 0; start < run.length(); start++) {
                for (int end = start + 1; end <= Math.min(run.length(), start + LONGEST_DELIMITER); end++) {
                    counts.merge(run.substring(start, end), 1, Integer::sum);
                }
            }
        });
        return counts.keySet().stream()
                .filter(mark ->
                        (mark.length() == 1 ? SINGLE : SEVERAL).matcher(mark).matches() && !mark.contains(terminator))
                .sorted(Comparator.comparing((String mark) -> counts.getOrDefault(mark, 0))
                        .reversed())
                .limit(MAX_CANDIDATES)
                .toList();
    }

    /** A delimiter for a file of one column: the first that the head lacks. */
    String absentDelimiter() {
        return Stream.of("|", "\t", "\u0001")
                .filter(mark -> !text.contains(mark))
                .findFirst()
                .orElse("\u001f");
    }
}
