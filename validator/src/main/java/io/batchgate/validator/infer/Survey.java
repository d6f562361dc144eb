package io.batchgate.validator.infer;

import io.batchgate.validator.RawRecord;
import io.batchgate.validator.layout.BadRowLimit;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.rows.Content;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One reading of a whole sample, and the draft that follows from it. */
final class Survey {
    private final Split split;
    private final HeaderGuess guess;
    private final @Nullable RawRecord header;
    private final List<ColumnProfile> profiles = new ArrayList<>();
    private @Nullable SampleException fault;
    private int width;
    private long firstLine;

    /** Takes a split that has records. */
    Survey(Split split) {
        this.split = split;
        this.guess = HeaderGuess.of(split);
        this.header = guess.isHeader() ? split.body().get(0) : null;
    }

    Draft draft(Content content, int recordSize) throws IOException, SampleException {
        List<Problem> problems = RawRecord.read(content, split.format(), recordSize, record -> {
            fault = faultOf(record);
            return fault == null;
        });
        if (fault != null) {
            throw fault;
        }
        if (!problems.isEmpty()) {
            throw SampleException.of(problems.get(0));
        }
        List<String> headings = headings();
        while (profiles.size() < headings.size()) {
            profiles.add(new ColumnProfile());
        }
        boolean trails = profiles.size() == headings.size() + 1
                && profiles.get(headings.size()).isVacant();
        if (header != null && width > 0 && (width != headings.size() + (trails ? 1 : 0))) {
            throw SampleException.at(
                    firstLine,
                    "the record has " + Wording.count(width, "field") + ", but the header names " + headings.size());
        }
        return draft(headings, trails || (header != null && header.width() > headings.size()));
    }

    /** Adds a record to the profiles, or says why no feed could take it. */
    private @Nullable SampleException faultOf(RawRecord record) {
        Format format = split.format();
        if (record.hasBadBytes()) {
            return SampleException.at(
                    record.line(),
                    "the sample is not " + format.encoding()
                            + " text. An encoding is never guessed: name it with --encoding, such as GB18030 or windows-1252");
        }
        if (record.fields().stream().anyMatch(field -> field.indexOf(0) >= 0)) {
            return SampleException.at(
                    record.line(),
                    "the sample has a NUL character, which a database cannot hold. If it is UTF-16, say so with --encoding UTF-16LE or UTF-16BE");
        }
        if (header != null && record.line() <= header.line()) {
            return null;
        }
        if (record.hasBadQuotes()) {
            return SampleException.at(
                    record.line(),
                    "the quotes do not pair up; enclose a whole value in quotes, and double each quote inside it");
        }
        if (width == 0) {
            width = record.width();
            firstLine = record.line();
            record.fields().forEach(field -> profiles.add(new ColumnProfile()));
        }
        if (record.width() != width) {
            return SampleException.at(
                    record.line(),
                    "the record has " + Wording.count(record.width(), "field") + " apart by "
                            + Wording.quoted(format.delimiter()) + ", but line " + firstLine + " has " + width
                            + "; a feed's records all have the same fields, and only a header may have titles above it");
        }
        for (int field = 0; field < width; field++) {
            profiles.get(field).add(record.fields().get(field), record.quoted().get(field));
        }
        return null;
    }

    /** One for each column, and so none for what follows a trailing delimiter. Without a header they are empty. */
    private List<String> headings() throws SampleException {
        if (header == null) {
            return Collections.nCopies(width > 1 && profiles.get(width - 1).isVacant() ? width - 1 : width, "");
        }
        List<String> all = header.fields().stream().map(String::strip).toList();
        List<String> headings = all.get(all.size() - 1).isEmpty() ? all.subList(0, all.size() - 1) : all;
        if (headings.contains("")) {
            throw SampleException.at(
                    header.line(), "field " + (headings.indexOf("") + 1) + " of the header is empty; name that column");
        }
        return headings;
    }

    private Draft draft(List<String> headings, boolean trails) {
        List<ColumnProfile> kept = profiles.subList(0, headings.size());
        List<String> names = headings.stream().map(new ColumnNames()::next).toList();
        NumberChoice numbers = NumberChoice.of(
                kept.stream().flatMap(profile -> profile.numbers().stream()).toList());
        List<TypeGuess> guesses = IntStream.range(0, kept.size())
                .mapToObj(at -> kept.get(at).guess(names.get(at), numbers))
                .toList();
        List<String> nulls = NullSpellings.choose(kept, guesses);
        List<Column> columns = new ArrayList<>();
        Map<String, String> columnNotes = new HashMap<>();
        for (int at = 0; at < kept.size(); at++) {
            TypeGuess type = guesses.get(at);
            if (!type.type().isText() && !nulls.containsAll(kept.get(at).nullSpellings())) {
                type = kept.get(at)
                        .text(type.type() + " but for "
                                + Wording.list(kept.get(at).nullSpellings().stream()
                                        .sorted()
                                        .toList()) + ", which as nulls would also empty a text column's values");
            }
            String name = names.get(at);
            String heading = headings.get(at);
            columns.add(Column.builder(name, type.type())
                    .heading(header == null || Column.fold(heading).equals(name) ? null : heading)
                    .pattern(type.pattern())
                    .build());
            if (type.note() != null) {
                columnNotes.put(name, type.note());
            }
        }
        Format format = Format.builder()
                .encoding(split.format().encoding())
                .delimiter(split.format().delimiter())
                .terminator(split.format().terminator())
                .quote(split.format().quote())
                .header(header != null)
                .trailingDelimiter(trails)
                .nulls(nulls)
                .numbers(numbers.style())
                .build();
        Layout layout = new Layout(format, columns, width == 0, BadRowLimit.NONE, false, false, false);
        return new Draft(layout, notes(layout), columnNotes);
    }

    private List<String> notes(Layout layout) {
        List<String> notes = new ArrayList<>(guess.note().stream().toList());
        if (split.width() == 1) {
            notes.add(
                    "No delimiter was found, so each line is one value. Fixed-width fields need fixed, and a width for each column.");
        }
        if (layout.format().trailingDelimiter() && header == null) {
            notes.add(
                    "Every record ends with the delimiter. If that is an empty last column, add it and remove trailing-delimiter.");
        }
        if (!layout.format().nulls().isEmpty()) {
            notes.add("Make sure that " + Wording.list(layout.format().nulls()) + " means NULL, in every column.");
        }
        return notes;
    }
}
