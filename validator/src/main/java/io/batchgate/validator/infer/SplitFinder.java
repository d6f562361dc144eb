package io.batchgate.validator.infer;

import io.batchgate.validator.layout.Format;
import io.batchgate.validator.rows.Content;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a sample's delimiter, by letting the reader try each that its opening suggests. */
record SplitFinder(
        Content content, Opening opening, @Nullable String terminator, int recordSize) {
    private static final Comparator<Split> BEST_FIRST = Comparator.comparingDouble((Split split) -> -split.agreement())
            .thenComparingLong(Split::misfitTitles)
            .thenComparingInt(Split::commonness)
            .thenComparingInt(split -> -split.coverage())
            .thenComparingInt(split -> -split.format().delimiter().length());

    /** One delimiter with each quote that may go with it, the likeliest first. Only the whole file can decide. */
    List<Split> find() throws IOException {
        List<Split> plausible = new ArrayList<>();
        for (String delimiter : opening.delimiters()) {
            Stream.of(split(delimiter, "\""), split(delimiter, null))
                    .filter(Split::isPlausible)
                    .min(Comparator.comparingLong(split -> -split.fitting()))
                    .ifPresent(plausible::add);
        }
        String delimiter = plausible.stream()
                .filter(split -> plausible.stream().noneMatch(other -> isRunOf(split, other)))
                .min(BEST_FIRST)
                .map(split -> split.format().delimiter())
                .orElseGet(opening::absentDelimiter);
        Split quoted = split(delimiter, "\"");
        if (quoted.quotesByHabit()) {
            return List.of(quoted);
        }
        Split bare = split(delimiter, null);
        List<Split> splits =
                new ArrayList<>(Format.defaultQuote(delimiter) == null ? List.of(bare, quoted) : List.of(quoted, bare));
        Split apostrophes = split(delimiter, "'");
        if (apostrophes.quotesByHabit()) {
            splits.add(0, apostrophes);
        }
        return splits;
    }

    /** Whether the longer mark is only the shorter one around an empty field. */
    private static boolean isRunOf(Split longer, Split shorter) {
        return longer.format().delimiter().contains(shorter.format().delimiter())
                && shorter.agreement() >= longer.agreement()
                && shorter.coverage() > longer.coverage();
    }

    private Split split(String delimiter, @Nullable String quote) throws IOException {
        Format format = Format.builder()
                .encoding(opening.encoding())
                .delimiter(delimiter)
                .terminator(terminator)
                .quote(quote)
                .build();
        return Split.of(content, format, recordSize);
    }
}
