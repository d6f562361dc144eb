package io.batchgate.loader.sql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's rules, which DuckDB shares. What is never closed runs to the end, for the database to refuse. */
final class PostgresStyleQuoting implements Quoting {
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\p{N}_]*)?\\$");

    @Override
    public int endOfComment(String sql, int start) {
        int at = start;
        if (sql.startsWith("--", start)) {
            while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
                at++;
            }
        } else if (sql.startsWith("/*", start)) {
            int depth = 0;
            do {
                int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
                depth += step;
                at += step == 0 ? 1 : 2;
            } while (depth > 0 && at < sql.length());
            // Taken as a comment, one that is never closed would hide the statements after it.
            return depth > 0 ? start : at;
        }
        return at;
    }

    @Override
    public int endOfQuoted(String sql, int start) {
        char first = sql.charAt(start);
        if (first == '\'' || first == '"') {
            return closing(sql, start, false);
        }
        if (sql.regionMatches(true, start, "e'", 0, 2)) {
            return closing(sql, start + 1, true);
        }
        Matcher tag = DOLLAR_TAG.matcher(sql).region(start, sql.length());
        if (!tag.lookingAt()) {
            return start;
        }
        int end = sql.indexOf(tag.group(), tag.end());
        return end < 0 ? sql.length() : end + tag.group().length();
    }

    @Override
    public String identifier(String name) {
        return Sql.identifier(name);
    }

    @Override
    public String asText(String expression) {
        return "cast(" + expression + " as text)";
    }

    private static int closing(String sql, int start, boolean backslashEscapes) {
        char quote = sql.charAt(start);
        int at = start + 1;
        while (at < sql.length()) {
            char each = sql.charAt(at);
            boolean doubled = each == quote && at + 1 < sql.length() && sql.charAt(at + 1) == quote;
            if (each == quote && !doubled) {
                return at + 1;
            }
            at += doubled || (backslashEscapes && each == '\\') ? 2 : 1;
        }
        return sql.length();
    }
}
