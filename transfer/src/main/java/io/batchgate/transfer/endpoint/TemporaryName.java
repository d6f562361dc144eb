package io.batchgate.transfer.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.regex.Pattern;

/** The name that a file has while it is under way. It tells which path it is meant for, and which content it holds. */
public final class TemporaryName {
    private static final Pattern FORM = Pattern.compile("(?s)\\..*\\.[0-9a-f]{8}-[0-9a-f]{16}\\.part");
    private static final int CONTENT_AND_ENDING = 16 + ".part".length();

    /** With four bytes to a character, the whole name still fits in 255. */
    private static final int CHARACTERS_SHOWN = 48;

    private TemporaryName() {}

    /** A path in the same folder. The version is any text that changes when the content does. */
    public static String of(String path, String version) {
        String name = RemotePaths.name(path);
        int shown = name.offsetByCodePoints(0, Math.min(CHARACTERS_SHOWN, name.codePointCount(0, name.length())));
        return RemotePaths.join(
                RemotePaths.parent(path),
                "." + name.substring(0, shown) + "." + hash(name, 8) + "-" + hash(version, 16) + ".part");
    }

    public static boolean isOne(String name) {
        return name.startsWith(".") && FORM.matcher(name).matches();
    }

    /** What all temporary names of one path have in common. */
    public static String stem(String temporary) {
        return temporary.substring(0, temporary.length() - CONTENT_AND_ENDING);
    }

    private static String hash(String text, int digits) {
        return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, digits);
    }
}
