package io.batchgate.loader.sql;

/** A database's rules for strings, names and comments. */
public interface Quoting {
    /** Where the comment that starts here ends, or {@code start} if none does. */
    int endOfComment(String sql, int start);

    /** Where the string or quoted name that starts here ends, or {@code start} if none does. */
    int endOfQuoted(String sql, int start);

    String identifier(String name);

    /** An expression for a value's text, which can be sorted whatever its type. */
    String asText(String expression);
}
