package io.batchgate.loader.sql;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One statement of a script, without its comments and with {@code :date} filled in.
 *
 * @param line where it starts in the script
 */
record ScriptStatement(int number, long line, String sql) {
    private static final Pattern TOKEN = Pattern.compile("::|:?[\\p{L}\\p{N}_][\\p{L}\\p{N}_$]*|.", Pattern.DOTALL);
    private static final Pattern TRANSACTION_CONTROL = Pattern.compile(
            "(?i)(?:begin|start|commit|end|abort|prepare\\s+transaction|rollback(?!\\s+(?:\\w+\\s+)?to\\b))\\b");

    /** The date goes in as a typed constant, since a parameter cannot stand in DDL and would claim every {@code ?}. */
    static List<ScriptStatement> split(String script, Quoting quoting, LocalDate date) {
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
            int end = Math.max(commentEnd, quoting.endOfQuoted(text, at));
            if (end == at && tokens.find(at)) {
                end = tokens.end();
            }
            String token = text.substring(at, end);
            firstLine = sql.isEmpty() ? line : firstLine;
            if (commentEnd > at || token.isBlank()) {
                sql.append(sql.isEmpty() ? "" : commentEnd > at ? " " : token);
            } else if (!token.equals(";")) {
                sql.append(token.equalsIgnoreCase(":date") ? constant(date) : token);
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

    static String constant(LocalDate date) {
        return "(cast('" + date + "' as date))";
    }

    boolean controlsTransaction() {
        return TRANSACTION_CONTROL.matcher(sql).lookingAt();
    }
}
