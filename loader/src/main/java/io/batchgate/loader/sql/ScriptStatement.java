package io.batchgate.loader.sql;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One statement of a script, without its comments and with its dates filled in.
 *
 * @param line where it starts in the script
 */
record ScriptStatement(int number, long line, String sql) {
    private static final Pattern TOKEN = Pattern.compile("::|:?[\\p{L}\\p{N}_][\\p{L}\\p{N}_$]*|.", Pattern.DOTALL);
    private static final Pattern DO = Pattern.compile("(?i)do\\b");
    private static final Pattern TRANSACTION_CONTROL = Pattern.compile(
            "(?i)(?:begin|start|commit|end|abort|prepare\\s+transaction|rollback(?!\\s+(?:\\w+\\s+)?to\\b))\\b");

    static List<ScriptStatement> split(String script, Quoting quoting, LocalDate date) {
        return split(script, quoting, Map.of(":date", date));
    }

    /** A date goes in as a typed constant, since a parameter cannot stand in DDL and would claim every {@code ?}. */
    static List<ScriptStatement> split(String script, Quoting quoting, Map<String, LocalDate> dates) {
        // Editors on Windows start a file with a byte order mark.
        String text = script.startsWith("\uFEFF") ? script.substring(1) : script;
        List<ScriptStatement> statements = new ArrayList<>();
        StringBuilder sql = new StringBuilder();
        Matcher tokens = TOKEN.matcher(text);
        long line = 1;
        long firstLine = 1;
        int at = 0;
        while (at < text.length()) {
            int commentEnd = quoting.endOfComment(text, at);
            int end = endOfToken(text, at, quoting, tokens);
            String token = text.substring(at, end);
            firstLine = sql.isEmpty() ? line : firstLine;
            if (commentEnd > at || token.isBlank()) {
                sql.append(sql.isEmpty() ? "" : commentEnd > at ? " " : token);
            } else if (!token.equals(";")) {
                boolean isBlock = token.startsWith("$") && DO.matcher(sql).lookingAt();
                sql.append(isBlock ? fillBlock(token, quoting, dates) : fill(token, dates));
            }
            if ((token.equals(";") || end == text.length()) && !sql.isEmpty()) {
                statements.add(new ScriptStatement(
                        statements.size() + 1, firstLine, sql.toString().strip()));
                sql.setLength(0);
            }
            line += token.chars().filter(each -> each == '\n').count();
            at = end;
        }
        return statements;
    }

    /** The body of a DO block is code that runs now. That of a function is not filled in, since it outlasts the date. */
    private static String fillBlock(String quoted, Quoting quoting, Map<String, LocalDate> dates) {
        int at = quoted.indexOf('$', 1) + 1;
        StringBuilder block = new StringBuilder(quoted.substring(0, at));
        Matcher tokens = TOKEN.matcher(quoted);
        // The closing tag may follow a name directly.
        int bodyEnd = Math.max(at, quoted.length() - at);
        while (at < bodyEnd) {
            int end = Math.min(bodyEnd, endOfToken(quoted, at, quoting, tokens));
            block.append(fill(quoted.substring(at, end), dates));
            at = end;
        }
        return block.append(quoted.substring(bodyEnd)).toString();
    }

    private static int endOfToken(String text, int start, Quoting quoting, Matcher tokens) {
        int end = Math.max(quoting.endOfComment(text, start), quoting.endOfQuoted(text, start));
        return end == start && tokens.find(start) ? tokens.end() : end;
    }

    private static String fill(String token, Map<String, LocalDate> dates) {
        LocalDate date = dates.get(token.toLowerCase(Locale.ROOT));
        return date == null ? token : constant(date);
    }

    static String constant(LocalDate date) {
        return "(cast('" + date + "' as date))";
    }

    boolean controlsTransaction() {
        return TRANSACTION_CONTROL.matcher(sql).lookingAt();
    }
}
