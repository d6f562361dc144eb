package io.batchgate.validator.infer;

import io.batchgate.validator.RawRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether a feed's files begin with a header record, and what their last record is. */
record Frame(boolean header, Last last) {
    static final Frame NONE = new Frame(false, Last.ROW);

    enum Last {
        ROW,
        TRAILER,
        /** A row that a check takes for a trailer, unless the feed has {@code total-row: load}. */
        ROW_LIKE_TRAILER
    }

    private static final Pattern HEADER_MARK = Pattern.compile(
            "(?i)[\"*# ]*+(?:(?<word>hdr|header|bof|文件头|头记录)(?!\\p{L})|(?<letter>h|hd|fh|head)(?![\\p{L}_])|(?<digits>0{1,4}|01)(?![\\d.]))");
    private static final Pattern TRAILER_MARK = Pattern.compile(
            "(?i)\\W*+(?:(?<word>trailer|trlr?|tlr|footer|eof|end.of.file|(?:grand )?totals?|(?:rows?|records?).?count"
                    + "|文件尾|尾记录|记录数|总笔数|合计|总计)(?!\\p{L})|(?<letter>t|tr|tl|ft|z|e|end)(?![\\p{L}_])|(?<digits>9++)(?![\\d.]))");
    private static final Pattern DATE = Pattern.compile("(19|20)\\d\\d[-/.]?[01]\\d[-/.]?[0-3]\\d");

    boolean trailer() {
        return last == Last.TRAILER;
    }

    /** Such as {@code H}, at the start of a record. */
    static Optional<String> headerMark(RawRecord record) {
        return mark(HEADER_MARK, record).map(Matcher::group);
    }

    static Optional<String> trailerMark(RawRecord record) {
        return mark(TRAILER_MARK, record).map(Matcher::group);
    }

    /** Whether the mark is a word such as {@code TRAILER}, where a letter or digit is common in data too. */
    static boolean saysTrailer(RawRecord record) {
        return mark(TRAILER_MARK, record)
                        .filter(mark -> mark.group("word") != null)
                        .isPresent()
                || record.text().strip().equalsIgnoreCase("end");
    }

    /** Whether the mark is a word or a letter. Digits are how much data begins too. */
    static boolean namesTrailer(RawRecord record) {
        return mark(TRAILER_MARK, record)
                .filter(mark -> mark.group("digits") == null)
                .isPresent();
    }

    /** Whether the record has a header's word or letter, and a figure such as a date. */
    static boolean saysHeader(RawRecord record) {
        return mark(HEADER_MARK, record)
                        .filter(mark -> mark.group("digits") == null)
                        .isPresent()
                && record.text().chars().anyMatch(Character::isDigit);
    }

    private static Optional<Matcher> mark(Pattern pattern, RawRecord record) {
        return Optional.of(pattern.matcher(record.text())).filter(Matcher::lookingAt);
    }

    /** The frames that are worth trying on a sample, the likeliest first. Its first and last records suggest them. */
    static List<Frame> candidates(SampleEnds ends, int width) {
        RawRecord first = ends.first();
        RawRecord last = ends.last();
        if (first == null || last == null) {
            return List.of(NONE);
        }
        Optional<Matcher> mark = mark(HEADER_MARK, first).filter(found -> !ends.repeatsHeaderMark());
        boolean word = mark.filter(found -> found.group("word") != null).isPresent();
        boolean letter = mark.filter(found -> found.group("letter") != null).isPresent();
        boolean dated = DATE.matcher(first.text()).find();
        boolean differs = first.width() != width;
        boolean header =
                differs ? word || (letter && first.text().chars().anyMatch(Character::isDigit)) : word && dated;
        boolean trailer = last.line() > first.line()
                && (last.width() != width || (!ends.repeatsTrailerMark() && namesTrailer(last)));
        boolean headerWithTrailer = differs ? mark.isPresent() || (dated && first.width() > 1) : letter && dated;
        List<Frame> frames = new ArrayList<>();
        if (trailer && (header || headerWithTrailer)) {
            frames.add(new Frame(true, Last.TRAILER));
        }
        frames.add(new Frame(header, Last.ROW));
        if (trailer && !header) {
            // Where the last record has the data's fields, it is data for as long as a check accepts it as such.
            frames.add(new Frame(false, Last.TRAILER));
        }
        if (trailer && last.width() == width) {
            frames.add(new Frame(header, Last.ROW_LIKE_TRAILER));
        }
        return frames;
    }
}
