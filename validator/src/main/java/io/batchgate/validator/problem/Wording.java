package io.batchgate.validator.problem;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Puts values and settings into messages so that a person can see exactly what they are. */
public final class Wording {
    private static final int LONGEST_VALUE = 60;
    private static final int LONGEST_LIST = 20;

    private Wording() {}

    /** The value in single quotes, shortened, with its invisible characters spelled out. */
    public static String quoted(String value) {
        StringBuilder shown = new StringBuilder("'");
        int at = 0;
        for (int count = 0; at < value.length() && count < LONGEST_VALUE; count++) {
            int character = value.codePointAt(at);
            appendVisibly(shown, character);
            at += Character.charCount(character);
        }
        return shown.append(at < value.length() ? "...'" : "'").toString();
    }

    /** The first few values, each quoted. */
    public static String list(List<String> values) {
        String first = values.stream().limit(LONGEST_LIST).map(Wording::quoted).collect(Collectors.joining(", "));
        return values.size() > LONGEST_LIST ? first + " and " + (values.size() - LONGEST_LIST) + " more" : first;
    }

    /** A setting as it is written in a feed, such as {@code delimiter: "\x01"}. */
    public static String setting(String key, String value) {
        StringBuilder shown = new StringBuilder(key).append(": \"");
        value.replace("\\", "\\\\").replace("\"", "\\\"").codePoints().forEach(each -> appendVisibly(shown, each));
        return shown.append('"').toString();
    }

    /** Such as "1 field" or "3 fields". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private static void appendVisibly(StringBuilder shown, int character) {
        HexFormat hex = HexFormat.of().withUpperCase();
        int escape = "\t\n\r".indexOf(character);
        if (escape >= 0) {
            shown.append('\\').append("tnr".charAt(escape));
        } else if (isVisible(character)) {
            shown.appendCodePoint(character);
        } else if (character <= 0xFF) {
            shown.append("\\x").append(hex.toHexDigits((byte) character));
        } else if (character <= 0xFFFF) {
            shown.append("\\u").append(hex.toHexDigits((char) character));
        } else {
            shown.append("\\U").append(hex.toHexDigits(character));
        }
    }

    private static boolean isVisible(int character) {
        return switch (Character.getType(character)) {
            case Character.CONTROL, Character.FORMAT, Character.SURROGATE -> false;
            case Character.SPACE_SEPARATOR, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> character == ' ';
            default -> true;
        };
    }
}
