package io.batchgate.validator.infer;

import io.batchgate.message.Message;
import io.batchgate.validator.RawRecord;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.RecordTemplate;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Drafts the templates for the header records and the trailer records of samples whose data has been read. */
final class FrameDraft {
    /** Among fewer rows, some small number easily equals their count or a sum. */
    private static final int MANY_ROWS = 10;

    private final TemplateDraft header;
    private final TemplateDraft trailer;
    private final List<SampleOutline> outlines;
    private final List<Column> columns;

    /** Takes the format with its style of numbers. */
    FrameDraft(List<SampleOutline> outlines, Format format, List<Column> columns) throws IOException, SampleException {
        this.outlines = outlines;
        this.columns = columns;
        this.header = new TemplateDraft(format);
        this.trailer = new TemplateDraft(format);
        for (SampleOutline outline : outlines) {
            RawRecord first = outline.headerRecord();
            RawRecord last = outline.trailerRecord();
            if (first != null) {
                // A header's 1 or 2 is more often a version or a run's number than the count of so few rows.
                Map<String, BigDecimal> figures = outline.rows() < MANY_ROWS ? Map.of() : counts(outline);
                header.add(first, new TemplateDraft.Facts(outline.sample(), figures));
            }
            if (last != null) {
                Map<String, BigDecimal> figures = counts(outline);
                figures.putAll(sums(outline, format, columns));
                trailer.add(last, new TemplateDraft.Facts(outline.sample(), figures));
            }
        }
    }

    private static Map<String, BigDecimal> counts(SampleOutline outline) {
        long frame = Stream.of(outline.headerRecord(), outline.header(), outline.trailerRecord())
                .filter(Objects::nonNull)
                .count();
        Map<String, BigDecimal> counts = new LinkedHashMap<>();
        counts.put("{rows}", BigDecimal.valueOf(outline.rows()));
        counts.put("{lines}", BigDecimal.valueOf(outline.rows() + frame));
        return counts;
    }

    /** Amounts go before whole numbers, which are seldom added up. */
    private static Map<String, BigDecimal> sums(SampleOutline outline, Format format, List<Column> columns)
            throws IOException, SampleException {
        List<Integer> numeric = IntStream.range(0, columns.size())
                .filter(at -> columns.get(at).type().isNumeric())
                .boxed()
                .sorted(Comparator.comparing(at -> columns.get(at).type().kind() != ColumnType.Kind.DECIMAL))
                .toList();
        BigDecimal[] sums = new BigDecimal[columns.size()];
        Arrays.fill(sums, BigDecimal.ZERO);
        outline.readData(record -> {
            for (int at : numeric) {
                BigDecimal value = TemplateDraft.number(record.fields().get(at), format.numbers());
                sums[at] = value == null ? sums[at] : sums[at].add(value);
            }
            return null;
        });
        Map<String, BigDecimal> named = new LinkedHashMap<>();
        numeric.forEach(at -> named.put("{sum." + columns.get(at).name() + "}", sums[at]));
        return named;
    }

    @Nullable
    RecordTemplate header() {
        return outlines.get(0).headerRecord() == null ? null : RecordTemplate.parse("header-record", header.template());
    }

    /** Throws unless the last record shows that it is a trailer, since it may as well be data that was cut. */
    @Nullable
    RecordTemplate trailer() throws SampleException {
        SampleOutline model = outlines.get(0);
        RawRecord last = model.trailerRecord();
        if (last == null) {
            return null;
        }
        String template = trailer.template();
        RawRecord first = model.headerRecord();
        boolean marked = Frame.trailerMark(last).isPresent();
        boolean counts = template.contains("{rows}") || template.contains("{lines}");
        boolean saysCount =
                template.contains("{rows}") && last.width() == 1 && last.text().matches("0\\d{3,}|.*\\p{L}.*[ :=：].*");
        boolean looksLikeTrailer = Frame.saysTrailer(last)
                || (marked
                        && (counts
                                || template.contains("{sum.")
                                || (first != null && Frame.headerMark(first).isPresent())))
                || (counts && template.contains("{sum."))
                || saysCount;
        if (!looksLikeTrailer || (last.width() == model.width() && !isBeyondChance(last, template))) {
            throw SampleException.at(last.line(), Message.of("validator.infer.unclear-trailer"))
                    .in(model.sample());
        }
        return RecordTemplate.parse("trailer-record", template);
    }

    /** Whether a last record that has the fields of a row agrees with the samples in more than a row does by chance. */
    private boolean isBeyondChance(RawRecord last, String template) {
        SampleOutline model = outlines.get(0);
        boolean sums = template.contains("{sum.");
        boolean hasFigure = sums || template.contains("{rows}") || template.contains("{lines}");
        boolean sumsAmounts = columns.stream()
                .anyMatch(column -> column.type().kind() == ColumnType.Kind.DECIMAL
                        && template.contains("{sum." + column.name() + "}"));
        boolean announced = Frame.saysTrailer(last) || model.headerRecord() != null;
        if (!trailer.hasUnexplainedValue()) {
            return announced || model.rows() > 1;
        }
        boolean manyAgree = model.rows() >= MANY_ROWS || outlines.size() > 1;
        return (hasFigure && manyAgree) || (model.rows() > 1 && (sumsAmounts || (hasFigure && announced)));
    }

    List<Message> notes() {
        List<Message> notes = new ArrayList<>();
        if (outlines.get(0).headerRecord() != null) {
            notes.add(Message.of("validator.infer.header-record"));
        }
        if (outlines.get(0).trailerRecord() != null) {
            notes.add(Message.of("validator.infer.trailer-record"));
        }
        if (header.leavesNumberOpen() || trailer.leavesNumberOpen()) {
            notes.add(Message.of("validator.infer.unchecked-figure"));
        }
        return notes;
    }
}
