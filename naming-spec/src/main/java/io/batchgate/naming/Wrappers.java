package io.batchgate.naming;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The compression and encryption around a file's content, as the endings of its name state them. */
public record Wrappers(boolean gzipped, boolean encrypted) {
    public static final Wrappers NONE = new Wrappers(false, false);

    private static final Pattern ENDINGS = Pattern.compile("(?is).*?(\\.gz)?(\\.pgp|\\.gpg)?");

    /** Reads {@code [.gz][.pgp|.gpg]} at the end of any file name, in any letter case. */
    public static Wrappers ofEndings(String fileName) {
        Matcher endings = ENDINGS.matcher(fileName);
        return endings.matches() ? new Wrappers(endings.group(1) != null, endings.group(2) != null) : NONE;
    }

    public boolean isWrapped() {
        return gzipped || encrypted;
    }
}
