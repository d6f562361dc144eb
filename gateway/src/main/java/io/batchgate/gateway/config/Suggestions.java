package io.batchgate.gateway.config;

import io.batchgate.message.Message;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt word was meant to be. */
public final class Suggestions {
    private static final int MAX_LISTED = 20;

    private Suggestions() {}

    /** The error, followed by the nearest known word or, if none is near, by all of them. */
    public static Message withHint(Message error, String typed, Collection<String> known) {
        if (known.isEmpty()) {
            return Message.of("config.hint-none", error);
        }
        String nearest = Collections.min(known, Comparator.comparing(word -> distance(typed, word)));
        return distance(typed, nearest) <= 1 + nearest.length() / 3 || known.size() > MAX_LISTED
                ? Message.of("config.hint-nearest", error, nearest)
                : Message.of("config.hint-all", error, nearest, Message.list(known));
    }

    private static int distance(String typed, String word) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(typed.toLowerCase(Locale.ROOT), word.toLowerCase(Locale.ROOT));
    }
}
