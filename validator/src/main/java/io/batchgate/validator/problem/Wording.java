package io.batchgate.validator.problem;

import io.batchgate.message.Message;
import java.util.HexFormat;
import java.util.List;

/** Puts values and settings into messages so that a person can see exactly what they are. */
public final class Wording {
    private static final int MAX_VALUE_LENGTH = 60;
    private static final int MAX_LIST_SIZE = 20;

    private Wording() {}

    /** The value in single quotes, shortened, with its invisible characters spelled out. */
    public static String quoted(String value) {
        return "'" + shortened(value) + "'";
    }

    /** Text from a file's content: {@link #quoted}, and marked as sensitive. */
    public static Message sensitive(String value) {
        return Message.sensitive(quoted(value));
    }

    /** The first characters of the value, with the invisible ones spelled out. */
    public static String shortened(String value) {
        StringBuilder shown = new StringBuilder();
        int at = 0;
        for (int count = 0; at < value.length() && count < MAX_VALUE_LENGTH; count++) {
            int character = value.codePointAt(at);
            appendVisibly(shown, character);
            at += Character.charCount(character);
        }
        return shown.append(at < value.length() ? "..." : "").toString();
    }

    /** The first few values, each quoted. */
    public static Message list(List<String> values) {
        Message first = Message.list(
                values.stream().limit(MAX_LIST_SIZE).map(Wording::quoted).toList());
        return values.size() > MAX_LIST_SIZE
                ? Message.of("validator.list-and-more", first, values.size() - MAX_LIST_SIZE)
                : first;
    }

    /** A setting as it is written in a feed, such as {@code delimiter: "\x01"}. */
    public static String setting(String key, String value) {
        return key + ": " + yamlString(value);
    }

    /** The value in double quotes, with YAML's escapes. */
    public static String yamlString(String value) {
        StringBuilder shown = new StringBuilder("\"");
        value.replace("\\", "\\\\").replace("\"", "\\\"").codePoints().forEach(each -> appendVisibly(shown, each));
        return shown.append('"').toString();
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
