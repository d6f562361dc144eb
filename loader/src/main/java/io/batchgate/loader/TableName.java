package io.batchgate.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table, in lower case. {@code toString} gives {@code table} or {@code schema.table}. */
public record TableName(@Nullable String schema, String table) {
    /** PostgreSQL cuts longer names without a word, which could make two of them one. */
    private static final int MAX_NAME_BYTES = 63;

    private static final String NAME = "[\\p{L}\\p{N}_][\\p{L}\\p{N}_$-]*";
    private static final Pattern SPELLING = Pattern.compile("(?:(" + NAME + ")\\.)?(" + NAME + ")");

    /**
     * Reads {@code table} or {@code schema.table}.
     *
     * @throws IllegalArgumentException with a message for the feed's author
     */
    public static TableName parse(String text) {
        Matcher parts = SPELLING.matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a table's name; write table or schema.table,"
                    + " in letters, digits and underscores, with no quotes");
        }
        TableName name = new TableName(parts.group(1), parts.group(2));
        if (isTooLong(name.table) || (name.schema != null && isTooLong(name.schema))) {
            throw new IllegalArgumentException(
                    "'" + text + "' is too long; the name of a table or schema takes " + MAX_NAME_BYTES + " bytes");
        }
        if (name.table.equals(LoadLog.NAME.table())
                || name.table.equals(AppliedFiles.NAME)
                || name.table.equals("etl_load_ids")) {
            throw new IllegalArgumentException(name.table + " is the gateway's own table; choose another name");
        }
        return name;
    }

    private static boolean isTooLong(String name) {
        return name.getBytes(UTF_8).length > MAX_NAME_BYTES;
    }

    @Override
    public String toString() {
        return schema == null ? table : schema + "." + table;
    }
}
