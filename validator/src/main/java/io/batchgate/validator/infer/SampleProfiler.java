package io.batchgate.validator.infer;

import io.batchgate.message.Message;
import io.batchgate.validator.RawRecord;
import io.batchgate.validator.layout.BadRowLimit;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.ReadingRules;
import io.batchgate.validator.layout.RecordStyle;
import io.batchgate.validator.problem.Wording;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Profiles the columns of whole samples, and drafts a layout from the profiles. */
final class SampleProfiler {
    private final List<SampleOutline> outlines;
    private final Format marks;
    private final @Nullable RawRecord header;
    private final List<ColumnProfile> profiles = new ArrayList<>();
    private int width;
    private @Nullable Message firstPlace;

    /** The first outline is that of the sample which the format was found in. */
    SampleProfiler(List<SampleOutline> outlines, Format marks) {
        this.outlines = outlines;
        this.marks = marks;
        this.header = outlines.get(0).header();
    }

    List<SampleOutline> outlines() {
        return outlines;
    }

    /** Whether some value looks as if it were quoted, so that a format with a quote would be the better one. */
    boolean mayKeepQuotes() {
        return profiles.stream().anyMatch(ColumnProfile::mayKeepQuotes);
    }

    Draft draft() throws IOException, SampleException {
        for (SampleOutline outline : outlines) {
            requireSameHeader(outline);
            outline.readData(record -> add(record, outline));
        }
        List<String> headings = headings();
        addProfiles(headings.size());
        boolean trails = profiles.size() == headings.size() + 1
                && profiles.get(headings.size()).isEmpty();
        if (header != null && width > 0 && width != headings.size() + (trails ? 1 : 0)) {
            throw fault(header, Message.of("validator.infer.header-width", width, headings.size()));
        }
        if (profiles.isEmpty()) {
            throw new SampleException(Message.of("validator.infer.empty-sample"))
                    .in(outlines.get(0).sample());
        }
        for (int at = 0; at < profiles.size(); at++) {
            if (profiles.get(at).keepsItsQuotes()) {
                throw new SampleException(Message.of("validator.infer.quotes-not-read", at + 1))
                        .in(outlines.get(0).sample());
            }
        }
        return draft(headings, trails || (header != null && header.width() > headings.size()));
    }

    private void requireSameHeader(SampleOutline outline) throws SampleException {
        RawRecord own = outline.header();
        if (header != null && own != null && !folded(own).equals(folded(header))) {
            Message reason = Message.of(
                    "validator.infer.other-header", outlines.get(0).sample().name());
            throw SampleException.at(own.line(), reason).in(outline.sample());
        }
    }

    private static List<String> folded(RawRecord record) {
        return record.fields().stream().map(Column::fold).toList();
    }

    /** Adds a record to the profiles, or says why no feed could accept it. */
    private @Nullable Message add(RawRecord record, SampleOutline outline) {
        if (firstPlace == null) {
            width = record.width();
            firstPlace = outlines.size() == 1
                    ? Message.of("validator.infer.line", record.line())
                    : Message.of(
                            "validator.infer.line-of",
                            record.line(),
                            outline.sample().name());
            addProfiles(width);
        }
        if (record.width() != width) {
            return Message.of(
                    "validator.infer.uneven-records",
                    record.width(),
                    Wording.quoted(marks.delimiter()),
                    firstPlace,
                    width);
        }
        for (int field = 0; field < width; field++) {
            profiles.get(field).add(record.fields().get(field), record.quoted().get(field));
        }
        return null;
    }

    private void addProfiles(int count) {
        for (int at = profiles.size(); at < count; at++) {
            profiles.add(new ColumnProfile(
                    header == null || at >= header.width()
                            ? ""
                            : header.fields().get(at),
                    marks));
        }
    }

    /** One for each column, and so none for what follows a trailing delimiter. Without a header they are empty. */
    private List<String> headings() throws SampleException {
        if (header == null) {
            return Collections.nCopies(width > 1 && profiles.get(width - 1).isEmpty() ? width - 1 : width, "");
        }
        List<String> all = header.fields().stream().map(String::strip).toList();
        List<String> headings = all.get(all.size() - 1).isEmpty() ? all.subList(0, all.size() - 1) : all;
        if (headings.contains("")) {
            throw fault(header, Message.of("validator.header.empty-field", headings.indexOf("") + 1));
        }
        return headings;
    }

    private SampleException fault(RawRecord record, Message reason) {
        return SampleException.at(record.line(), reason).in(outlines.get(0).sample());
    }

    private Draft draft(List<String> headings, boolean trails) throws IOException, SampleException {
        List<ColumnProfile> kept = profiles.subList(0, headings.size());
        List<String> names = headings.stream().map(new ColumnNames()::next).toList();
        NumberChoice numbers = NumberChoice.of(
                kept.stream().flatMap(profile -> profile.numbers().stream()).toList());
        boolean quotesMarkText = kept.stream().anyMatch(ColumnProfile::hasUnquotedNumbers);
        List<TypeGuess> guesses = kept.stream()
                .map(profile -> profile.guess(numbers, quotesMarkText))
                .toList();
        List<String> nulls = NullMarkers.ofFormat(kept);
        List<Column> columns = new ArrayList<>();
        Map<String, Message> columnNotes = new HashMap<>();
        for (int at = 0; at < kept.size(); at++) {
            TypeGuess type = withNulls(kept.get(at), guesses.get(at), nulls);
            String name = names.get(at);
            String heading = header == null || Column.fold(headings.get(at)).equals(name) ? null : headings.get(at);
            Column column = Column.found(name, type.type(), heading, type.pattern(), header == null ? null : at + 1);
            Set<String> markers = kept.get(at).nullMarkers();
            boolean hasOwnNulls = !type.type().isText() && !nulls.containsAll(markers);
            columns.add(
                    hasOwnNulls
                            ? column.withNulls(Stream.concat(nulls.stream(), markers.stream())
                                    .distinct()
                                    .toList())
                            : column);
            if (type.note() != null) {
                columnNotes.put(name, type.note());
            }
        }
        Format format = new Format(
                marks.encoding(),
                marks.delimiter(),
                marks.terminator(),
                marks.quote(),
                header != null,
                trails,
                null,
                nulls,
                numbers.style(),
                false,
                false,
                false,
                RecordStyle.PLAIN);
        FrameDraft frame = new FrameDraft(outlines, format, columns);
        List<String> ignored = outlines.stream()
                .flatMap(outline -> outline.ignored().stream())
                .distinct()
                .toList();
        RecordStyle style = new RecordStyle(
                frame.header(), frame.trailer(), ignored, marks.records().escapes(), false, false, false);
        boolean someAreEmpty = outlines.stream().anyMatch(outline -> outline.rows() == 0);
        Layout layout = new Layout(
                format.with(style),
                columns,
                someAreEmpty,
                BadRowLimit.NONE,
                false,
                false,
                loadsTotalRow(),
                ReadingRules.CURRENT,
                List.of());
        List<Message> notes = new ArrayList<>(frame.notes());

        notes.addAll(notes(layout.format()));
        return new Draft(layout, notes, columnNotes);
    }

    private boolean loadsTotalRow() {
        return outlines.get(0).frame().last() == Frame.Last.ROW_LIKE_TRAILER;
    }

    /** Deals with the spellings of NULL that a column has, and the format has not. */
    private static TypeGuess withNulls(ColumnProfile column, TypeGuess type, List<String> ofFormat) {
        if (ofFormat.containsAll(column.nullMarkers())) {
            return type;
        }
        Message markers = Message.sensitive(Wording.list(List.copyOf(column.nullMarkers())));
        if (type.type().isText()) {
            return type.noting(Message.of("validator.infer.null-kept", markers));
        }
        // Among whole numbers, NA or a dash may be one more code.
        boolean isWhole = type.type().isNumeric() && type.type().kind() != ColumnType.Kind.DECIMAL;
        return isWhole && column.nullMarkers().stream().anyMatch(NullMarkers::mayBeCode)
                ? column.text(Message.of("validator.infer.text-because-of-nulls", type.type(), markers))
                : type.noting(Message.of("validator.infer.own-nulls", markers));
    }

    private List<Message> notes(Format format) {
        List<Message> notes =
                new ArrayList<>(outlines.get(0).guess().note().stream().toList());
        if (profiles.size() == 1) {
            notes.add(Message.of("validator.infer.no-delimiter"));
        }
        if (format.trailingDelimiter() && header == null) {
            notes.add(Message.of("validator.infer.trailing-delimiter"));
        }
        if (!format.nulls().isEmpty()) {
            notes.add(Message.of("validator.infer.check-nulls", Message.sensitive(Wording.list(format.nulls()))));
        }
        if (!format.records().ignore().isEmpty()) {
            notes.add(Message.of("validator.infer.check-ignore"));
        }
        if (loadsTotalRow()) {
            notes.add(Message.of("validator.infer.row-like-trailer"));
        } else if (outlines.stream().allMatch(SampleOutline::endsLikeTrailer)) {
            notes.add(Message.of("validator.infer.possible-trailer"));
        }
        return notes;
    }
}
