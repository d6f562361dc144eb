package io.batchgate.validator.infer;

import io.batchgate.validator.layout.Format;
import io.batchgate.validator.rows.Content;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a sample's delimiter, by letting the reader try each that its head suggests. */
record DelimiterDetector(
        Content content, SampleHead head, @Nullable String terminator, int recordSize) {
    private static final Comparator<TrialParse> BEST_FIRST = Comparator.comparingDouble(
                    (TrialParse trial) -> -trial.agreement())
            .thenComparingLong(TrialParse::certainTitles)
            .thenComparingInt(TrialParse::commonnessInValues)
            .thenComparingInt(trial -> -trial.coverage())
            .thenComparingInt(trial -> -trial.format().delimiter().length());

    /** One delimiter with each quote that may go with it, the likeliest first. Only the whole file can decide. */
    List<TrialParse> find() throws IOException {
        List<TrialParse> plausible = new ArrayList<>();
        for (String delimiter : head.delimiters()) {
            Stream.of(parse(delimiter, "\""), parse(delimiter, null))
                    .filter(TrialParse::isPlausible)
                    .min(Comparator.comparingLong(trial -> -trial.fitting()))
                    .ifPresent(plausible::add);
        }
        String delimiter = plausible.stream()
                .filter(trial -> plausible.stream().noneMatch(other -> isRunOf(trial, other)))
                .min(BEST_FIRST)
                .map(trial -> trial.format().delimiter())
                .orElseGet(head::absentDelimiter);
        TrialParse quoted = parse(delimiter, "\"");
        if (quoted.isMostlyQuoted()) {
            return List.of(quoted);
        }
        TrialParse bare = parse(delimiter, null);
        List<TrialParse> trials =
                new ArrayList<>(Format.defaultQuote(delimiter) == null ? List.of(bare, quoted) : List.of(quoted, bare));
        TrialParse apostrophes = parse(delimiter, "'");
        if (apostrophes.isMostlyQuoted()) {
            trials.add(0, apostrophes);
        }
        return trials;
    }

    /** Whether the longer mark is only the shorter one around an empty field. */
    private static boolean isRunOf(TrialParse longer, TrialParse shorter) {
        return longer.format().delimiter().contains(shorter.format().delimiter())
                && shorter.agreement() >= longer.agreement()
                && shorter.coverage() > longer.coverage();
    }

    private TrialParse parse(String delimiter, @Nullable String quote) throws IOException {
        return TrialParse.of(content, Format.delimited(head.encoding(), delimiter, terminator, quote), recordSize);
    }
}
