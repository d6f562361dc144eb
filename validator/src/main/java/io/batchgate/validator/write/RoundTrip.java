package io.batchgate.validator.write;

import java.nio.charset.Charset;

/** Some charsets silently write a similar character, as Shift_JIS does for the yen sign, or take one for a change of state. */
final class RoundTrip {
    private RoundTrip() {}

    /** Whether the text reads back unchanged. */
    static boolean keeps(Charset charset, String text) {
        // What a charset lacks can come back as U+FFFD, which proves nothing about that character itself.
        return new String(text.getBytes(charset), charset).equals(text)
                && (text.indexOf(0xFFFD) < 0 || charset.newEncoder().canEncode(text));
    }
}
