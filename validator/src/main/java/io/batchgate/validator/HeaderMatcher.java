package io.batchgate.validator;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.LayoutException;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.problem.Wording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Matches a header's headings with the feed's columns. */
final class HeaderMatcher {
    private final Layout layout;
    private final Format format;
    private final List<Column> expected;
    private final Map<String, Column> known = new HashMap<>();

    /** Takes as {@code expected} the feed's columns that this business date has. */
    HeaderMatcher(Layout layout, List<Column> expected) {
        this.layout = layout;
        this.format = layout.format();
        this.expected = expected;
        // A column answers to its heading, and to its name unless that is another's heading.
        for (Column column : layout.columns()) {
            known.putIfAbsent(column.name(), column);
            known.put(Column.fold(column.label()), column);
        }
    }

    boolean knows(String heading) {
        return known.containsKey(Column.fold(heading));
    }

    List<String> labels() {
        return expected.stream().map(Column::label).toList();
    }

    Schema match(HeaderReader.Row header) throws UnreadableException {
        String text = String.join(format.delimiter(), header.headings());
        Optional<String> otherEnding =
                Hints.terminator(text, format).filter(hint -> format.quote() == null || !text.contains("\n"));
        if (otherEnding.isPresent()) {
            throw HeaderReader.badHeader(header.line(), "the header runs on into the records; " + otherEnding.get());
        }
        if (!known.isEmpty() && header.headings().stream().noneMatch(this::knows)) {
            throw HeaderReader.badHeader(
                    header.line(),
                    Wording.quoted(text) + " names none of the columns " + Wording.list(labels()) + "; "
                            + Hints.delimiter(text, format, fields -> fields == expected.size())
                                    .orElse(
                                            "begin the file with one header line that does, or have the feed set header: false"));
        }
        List<Problem> problems = new ArrayList<>();
        Set<Column> sent = new LinkedHashSet<>();
        for (int field = 0; field < header.headings().size() && problems.size() < Verdict.MAX_PROBLEMS; field++) {
            String heading = header.headings().get(field);
            Column column = knows(heading) ? known.get(Column.fold(heading)) : unlisted(header, field, problems);
            if (column != null && !sent.add(column)) {
                problems.add(problem(
                        header,
                        column.name(),
                        "the header has the column " + Wording.quoted(heading) + " twice; leave one out"));
            } else if (column != null && knows(heading) && !expected.contains(column)) {
                problems.add(problem(
                        header,
                        column.name(),
                        "by the feed's since and until, files of this business date do not have the column "
                                + Wording.quoted(heading) + "; leave it out"));
            }
        }
        for (Column missing : expected) {
            if (!sent.contains(missing)) {
                problems.add(problem(
                        header,
                        missing.name(),
                        "the header lacks the column " + Wording.quoted(missing.label()) + "; add it"));
            }
        }
        if (!problems.isEmpty()) {
            throw new UnreadableException(problems);
        }
        return Schema.of(layout, List.copyOf(sent), header.nextLine());
    }

    /** A text column for a heading that the feed lacks; or null, with the reason added to the problems. */
    private @Nullable Column unlisted(HeaderReader.Row header, int field, List<Problem> problems) {
        String heading = header.headings().get(field);
        String reason;
        if (heading.isEmpty()) {
            reason = "field " + (field + 1) + " of the header is empty; "
                    + (field == header.headings().size() - 1 ? Hints.TRAILING_DELIMITER : "name that column");
        } else if (known.isEmpty() || layout.addsColumns()) {
            try {
                return Column.of(heading, ColumnType.TEXT);
            } catch (LayoutException e) {
                reason = e.getMessage() + "; rename it";
            }
        } else {
            reason = "the header has the column " + Wording.quoted(heading) + ", which the feed lacks; "
                    + advice(header, heading);
        }
        problems.add(problem(header, null, reason));
        return null;
    }

    private String advice(HeaderReader.Row header, String heading) {
        LevenshteinDistance nearMiss = new LevenshteinDistance(Math.min(2, heading.length() / 3));
        return labels().stream()
                .filter(label -> nearMiss.apply(Column.fold(label), Column.fold(heading)) >= 0)
                .filter(label -> header.headings().stream().noneMatch(label::equalsIgnoreCase))
                .findFirst()
                .map(label -> "did you mean " + Wording.quoted(label) + "? If so, the column's heading can say it")
                .orElse("leave it out, have it added to the feed, or have the feed set new-columns: add");
    }

    private static Problem problem(HeaderReader.Row header, @Nullable String column, String message) {
        return new Problem(ProblemCode.BAD_HEADER, header.line(), column, message);
    }
}
