package io.batchgate.validator.infer;

import io.batchgate.message.Message;
import io.batchgate.validator.RawRecord;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.problem.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Sorts one sample's records into data and the rest: header record, titles, header, decoration and trailer record. */
final class SampleOutline {
    private static final int MAX_TITLES = 100;
    private static final int MAX_PATTERNS = 20;

    private final SampleFile sample;
    private final Format format;
    private final int recordSize;
    private final int width;
    private final @Nullable RawRecord headerRecord;
    private final @Nullable RawRecord trailerRecord;
    private final List<RawRecord> titles = new ArrayList<>();
    private final Set<String> ignored = new LinkedHashSet<>();
    private HeaderGuess guess = HeaderGuess.ABSENT;
    private @Nullable RawRecord header;
    private @Nullable SampleException fault;
    private long rows;
    private final boolean endsLikeTrailer;
    private final Frame frame;

    /** Takes the outline of another sample of the feed, which settles whether there is a header. */
    SampleOutline(
            SampleFile sample,
            TrialParse trial,
            SampleEnds ends,
            Frame frame,
            @Nullable SampleOutline model,
            int recordSize) {
        this.sample = sample;
        this.frame = frame;
        this.format = trial.format();
        this.recordSize = recordSize;
        this.width = model == null ? trial.width() : model.width;
        this.headerRecord = frame.header() ? ends.first() : null;
        this.trailerRecord = frame.trailer() ? ends.last() : null;
        RawRecord last = ends.last();
        this.endsLikeTrailer =
                !frame.trailer() && last != null && !ends.repeatsTrailerMark() && Frame.namesTrailer(last);
        List<RawRecord> records = trial.records().stream()
                .filter(record -> !isFraming(record) && !Decoration.isAmongData(record, width, true))
                .toList();
        findHeader(records, model);
        if (header == null) {
            titles.clear();
            records.stream().takeWhile(this::isTitleAboveData).forEach(titles::add);
        }
        // The reader itself skips a line with one filled field above a header.
        titles.stream()
                .filter(title -> header == null || !TrialParse.couldBeTitle(title))
                .forEach(title -> ignored.add(Decoration.patternOf(title.text())));
    }

    private void findHeader(List<RawRecord> records, @Nullable SampleOutline model) {
        for (int at = 0; at < Math.min(records.size(), MAX_TITLES); at++) {
            RawRecord record = records.get(at);
            boolean hasItsFields =
                    Math.abs(record.width() - width) <= 1 && (width == 1 || !TrialParse.couldBeTitle(record));
            if (hasItsFields) {
                boolean titled = titles.stream().anyMatch(title -> title.width() != width);
                guess = model == null ? HeaderGuess.of(records.subList(at, records.size()), titled) : model.guess;

                boolean yields = at + 1 < records.size()
                        && (Decoration.saysTitle(record)
                                || (record.width() != width && filledWidth(record) != filledWidth(records.get(at + 1))))
                        && records.get(at + 1).width() == width
                        && HeaderGuess.of(records.subList(at + 1, records.size()), false)
                                .isHeader();
                if (guess.isHeader() && !yields) {
                    header = record;
                }
                if (!yields) {
                    return;
                }
            }
            // A record that is short of fields may be data that was cut, so a title has to have words.
            if (!TrialParse.couldBeTitle(record)
                    && record.fields().get(0).chars().noneMatch(Character::isLetter)) {
                return;
            }
            titles.add(record);
        }
    }

    /** A header may have a trailing delimiter that the data lacks, or lack one that the data has. */
    private static int filledWidth(RawRecord record) {
        return record.width() - (record.fields().get(record.width() - 1).isEmpty() ? 1 : 0);
    }

    private boolean isTitleAboveData(RawRecord record) {
        String text = record.text();
        return width > 1
                && record.width() == 1
                && !record.hasBadQuotes()
                && StringUtils.countMatches(text, '"') % 2 == 0
                && !text.endsWith("\\")
                && !text.contains(
                        format.delimiter().strip().isEmpty()
                                ? format.delimiter()
                                : format.delimiter().strip())
                && text.strip().matches("(?s)(?=.*\\p{L}).*[ =:：\\p{IsHan}].*");
    }

    /** Hands over each data record, and stops at one that no feed could accept, or that the visitor finds fault with. */
    void readData(Function<RawRecord, @Nullable Message> visitor) throws IOException, SampleException {
        rows = 0;
        List<Problem> problems = RawRecord.read(sample.content(), format, recordSize, record -> {
            Message reason = damage(record);
            if (reason == null && isData(record)) {
                rows++;
                reason =
                        record.hasBadQuotes() ? Message.of("validator.infer.unbalanced-quotes") : visitor.apply(record);
            }
            fault = reason == null ? null : SampleException.at(record.line(), reason);
            return fault == null;
        });
        if (fault != null) {
            throw fault.in(sample);
        }
        if (!problems.isEmpty()) {
            throw SampleException.of(problems.get(0)).in(sample);
        }
    }

    private @Nullable Message damage(RawRecord record) {
        // Such a record only seems to have other fields than the data.
        if (isFraming(record) && (record.hasBadQuotes() || TrialParse.splitsQuotedValue(record, format))) {
            return Message.of("validator.infer.unbalanced-quotes");
        }
        if (record.hasBadBytes()) {
            return Message.of("validator.infer.bad-encoding", format.encoding());
        }
        return record.text().indexOf(0) >= 0 ? Message.of("validator.infer.nul") : null;
    }

    private boolean isData(RawRecord record) {
        if (isFraming(record) || isAt(header, record) || titles.stream().anyMatch(title -> isAt(title, record))) {
            return false;
        }
        String pattern = null;
        if (header != null && withoutMark(record.text()).equals(header.text())) {
            pattern = (record.text().equals(header.text()) ? "" : "\\x{FEFF}") + Decoration.literal(header.text());
        } else if (Decoration.isAmongData(record, width, header != null) || repeatsTitle(record)) {
            pattern = Decoration.patternOf(record.text());
        }
        if (pattern != null && ignored.size() < MAX_PATTERNS) {
            ignored.add(pattern);
        }
        return pattern == null || !ignored.contains(pattern);
    }

    /** Files that were joined keep each one's byte order mark. */
    private static String withoutMark(String text) {
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private boolean repeatsTitle(RawRecord record) {
        return record.width() != width
                && titles.stream()
                        .anyMatch(title ->
                                Decoration.patternOf(title.text()).equals(Decoration.patternOf(record.text())));
    }

    private boolean isFraming(RawRecord record) {
        return isAt(headerRecord, record) || isAt(trailerRecord, record);
    }

    private static boolean isAt(@Nullable RawRecord known, RawRecord record) {
        return known != null && known.line() == record.line();
    }

    SampleFile sample() {
        return sample;
    }

    Frame frame() {
        return frame;
    }

    int width() {
        return width;
    }

    HeaderGuess guess() {
        return guess;
    }

    @Nullable
    RawRecord header() {
        return header;
    }

    @Nullable
    RawRecord headerRecord() {
        return headerRecord;
    }

    @Nullable
    RawRecord trailerRecord() {
        return trailerRecord;
    }

    /** Patterns for the lines that are not data. Known once the data has been read, as is {@link #rows}. */
    Set<String> ignored() {
        return ignored;
    }

    long rows() {
        return rows;
    }

    /** Whether the last record counts as data, though it alone has a trailer's mark. */
    boolean endsLikeTrailer() {
        return endsLikeTrailer;
    }
}
