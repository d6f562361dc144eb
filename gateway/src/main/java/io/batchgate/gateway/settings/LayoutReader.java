package io.batchgate.gateway.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads a feed's {@code format} and {@code columns}. */
final class LayoutReader {
    private static final Pattern UNREAD_ESCAPE =
            Pattern.compile("(\\\\([tnr]|x\\p{XDigit}{2}|u\\p{XDigit}{4}|[0-7]{3}))+");

    private LayoutReader() {}

    static Layout read(Section feed) {
        Format format = readFormat(feed.section("format"));
        List<Column> columns =
                feed.sections("columns").stream().map(LayoutReader::readColumn).toList();
        return feed.located(() -> new Layout(format, columns, feed.flag("allow-empty")));
    }

    private static Format readFormat(Section format) {
        format.allow("encoding", "delimiter", "terminator", "quote", "header", "nulls");
        String delimiter = format.optional("delimiter", LayoutReader::separator).orElse("|");
        String quote = format.has("quote") ? format.text("quote") : Format.defaultQuote(delimiter);
        return format.located(() -> new Format(
                format.optional("encoding", Values::charset).orElse(UTF_8),
                delimiter,
                format.optional("terminator", LayoutReader::separator).orElse(null),
                "none".equals(quote) || "".equals(quote) ? null : quote,
                format.flag("header"),
                format.list("nulls", Function.identity())));
    }

    private static Column readColumn(Section column) {
        column.allow("name", "type", "heading", "required", "key", "values", "pattern", "base-year");
        return column.located(() -> new Column(
                column.required("name", Function.identity()),
                column.required("type", ColumnType::parse),
                column.text("heading"),
                column.flag("required"),
                column.flag("key"),
                column.list("values", Function.identity()),
                column.text("pattern"),
                column.optional("base-year", Values.between(1, 9900)).orElse(null)));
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
