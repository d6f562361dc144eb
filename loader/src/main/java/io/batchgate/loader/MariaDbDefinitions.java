package io.batchgate.loader;

import io.batchgate.validator.layout.ColumnType;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells types and DDL for MariaDB and MySQL.
 *
 * @param exactCollation one under which {@code a}, {@code A} and {@code a} with a trailing space all differ
 */
record MariaDbDefinitions(String exactCollation) {
    /** A row's varchar columns share 65,535 bytes, at four for each character. */
    private static final int MAX_VARCHAR = 255;

    /** An index holds 3,072 bytes, of which some are left for keys that are not text. */
    private static final int INDEXED_CHARACTERS = 640;

    private static final Pattern CHARACTERS = Pattern.compile("^(?:var)?char\\((\\d+)\\)");
    private static final String TYPE = "\\w+(?:\\([^)]*\\))?(?: unsigned| zerofill| CHARACTER SET \\w+| COLLATE \\w+)*";

    String typeName(ColumnType type) {
        return switch (type.kind()) {
            case TEXT -> text("longtext");
            case VARCHAR -> text(type.size() > MAX_VARCHAR ? "longtext" : type.toString());
            case TIMESTAMP -> "datetime(6)";
            case INTEGER, BIGINT, DECIMAL, DATE, BOOLEAN -> type.toString();
        };
    }

    /** What follows the name in CREATE TABLE. The index is on a prefix of any long text. */
    String body(String columns, List<String> keys) {
        StringJoiner index = new StringJoiner(", ", ", index (", ")").setEmptyValue("");
        for (String key : keys) {
            int room = INDEXED_CHARACTERS / keys.size();
            Matcher text = Pattern.compile(Pattern.quote(Sql.identifier(key)) + " (?:longtext|varchar\\((\\d+)\\))")
                    .matcher(columns);
            String prefix = !text.find()
                    ? ""
                    : "(" + (text.group(1) == null ? room : Math.min(room, Integer.parseInt(text.group(1)))) + ")";
            index.add(Sql.identifier(key) + prefix);
        }
        return " (" + columns + index + ") engine = InnoDB row_format = dynamic character set utf8mb4";
    }

    /** MODIFY forgets whatever it does not repeat, so NOT NULL, a default and a comment come from the definition. */
    String retype(Table table, String createTable, String column, String type) {
        Matcher old = Pattern.compile("(?im)^  " + Pattern.quote(Sql.identifier(column)) + " (" + TYPE + ")(.*?),?$")
                .matcher(createTable);
        String definition = old.find() ? noShorter(type, old.group(1)) + old.group(2) : type;
        return "ALTER TABLE %s MODIFY %s %s;".formatted(name(table), MariaDbQuoting.quoted(column), definition);
    }

    /** In backticks, which a person's client reads in any sql_mode. */
    static String name(Table table) {
        return MariaDbQuoting.quoted(table.schema()) + "." + MariaDbQuoting.quoted(table.storedName());
    }

    private String noShorter(String type, String old) {
        Matcher wanted = CHARACTERS.matcher(type);
        if (!wanted.find()) {
            return type;
        }
        Matcher present = CHARACTERS.matcher(old);
        return present.find()
                ? text("varchar(" + Math.max(Integer.parseInt(wanted.group(1)), Integer.parseInt(present.group(1)))
                        + ")")
                : text("longtext");
    }

    private String text(String type) {
        return type + " character set utf8mb4 collate " + exactCollation;
    }
}
