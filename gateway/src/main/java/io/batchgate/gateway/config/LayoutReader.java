package io.batchgate.gateway.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.BadRowLimit;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.NumberStyle;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the part of a feed that says how its records are read. */
final class LayoutReader {
    /** The feed's keys that mean nothing without a format or columns. */
    static final List<String> RULES = List.of("allow-empty", "max-bad-rows", "new-columns", "new-codes", "total-row");

    private static final Pattern UNREAD_ESCAPE =
            Pattern.compile("(\\\\([tnr]|x\\p{XDigit}{2}|u\\p{XDigit}{4}|[0-7]{3}))+");

    private LayoutReader() {}

    static Layout read(Section feed) {
        Format format = readFormat(feed.section("format"));
        List<Column> columns =
                feed.sections("columns").stream().map(LayoutReader::readColumn).toList();
        return feed.located(() -> new Layout(
                format,
                columns,
                feed.flag("allow-empty"),
                feed.optional("max-bad-rows", BadRowLimit::parse).orElse(BadRowLimit.NONE),
                lenient(feed, "new-columns", "add"),
                lenient(feed, "new-codes", "allow"),
                lenient(feed, "total-row", "load")));
    }

    private static Format readFormat(Section format) {
        format.allow(
                "encoding",
                "delimiter",
                "terminator",
                "quote",
                "header",
                "trailing-delimiter",
                "fixed",
                "nulls",
                "decimal-mark",
                "grouping",
                "trim",
                "half-width",
                "damaged");
        Optional<Format.Unit> fixed = format.optional("fixed", Values.oneOf(Format.Unit.class));
        if (fixed.isPresent() && format.has("delimiter")) {
            throw format.fault("delimiter", "a fixed-width format has no delimiter");
        }
        String delimiter = format.optional("delimiter", LayoutReader::separator).orElse("|");
        return format.located(() -> Format.builder()
                .encoding(format.optional("encoding", Values::charset).orElse(UTF_8))
                .delimiter(delimiter)
                .terminator(
                        format.optional("terminator", LayoutReader::separator).orElse(null))
                .quote(format.has("quote") ? unlessNone(format.text("quote")) : Format.defaultQuote(delimiter))
                .header(format.flag("header"))
                .trailingDelimiter(format.flag("trailing-delimiter"))
                .fixed(fixed.orElse(null))
                .nulls(format.list("nulls", Function.identity()))
                .numbers(new NumberStyle(
                        Objects.requireNonNullElse(format.text("decimal-mark"), "."),
                        unlessNone(format.text("grouping"))))
                .trim(format.flag("trim"))
                .halfWidth(format.flag("half-width"))
                .stripsDamage(lenient(format, "damaged", "strip"))
                .build());
    }

    private static Column readColumn(Section column) {
        column.allow(
                "name",
                "type",
                "heading",
                "required",
                "key",
                "values",
                "match",
                "pattern",
                "base-year",
                "width",
                "trim",
                "half-width",
                "since",
                "until");
        return column.located(() -> Column.builder(
                        column.required("name", Function.identity()), column.required("type", ColumnType::parse))
                .heading(column.text("heading"))
                .required(column.flag("required"))
                .key(column.flag("key"))
                .values(column.list("values", Function.identity()))
                .match(column.text("match"))
                .pattern(column.text("pattern"))
                .baseYear(column.optional("base-year", Values.between(1, 9900)).orElse(null))
                .width(column.optional("width", Values.between(1, 500_000)).orElse(null))
                .trim(column.optional("trim", Values::flag).orElse(null))
                .halfWidth(column.optional("half-width", Values::flag).orElse(null))
                .since(column.optional("since", Values::date).orElse(null))
                .until(column.optional("until", Values::date).orElse(null))
                .build());
    }

    /** Reads a setting that is {@code reject} unless it is this word. */
    private static boolean lenient(Section section, String key, String word) {
        return section.optional(key, Values.oneOf("choice", List.of("reject", word)))
                .equals(Optional.of(word));
    }

    private static @Nullable String unlessNone(@Nullable String text) {
        return "none".equals(text) || "".equals(text) ? null : text;
    }

    private static String separator(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("the value is empty; put it in double quotes, as in \"|\"");
        }
        if (UNREAD_ESCAPE.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "YAML reads an escape such as \"\\t\" or \"\\x01\" only inside double quotes");
        }
        return text;
    }
}
