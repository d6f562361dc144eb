package io.batchgate.gateway.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt word was meant to be. */
public final class Suggestions {
    private static final int MOST_LISTED = 20;

    private Suggestions() {}

    /** The end of a sentence that names the nearest known word or, if none is near, all of them. */
    public static String hint(String typed, Collection<String> known) {
        if (known.isEmpty()) {
            return "; there are none";
        }
        String nearest = Collections.min(known, Comparator.comparing(word -> distance(typed, word)));
        if (distance(typed, nearest) <= 1 + nearest.length() / 3 || known.size() > MOST_LISTED) {
            return "; did you mean '" + nearest + "'?";
        }
        return "; the nearest is '" + nearest + "', of: " + String.join(", ", known);
    }

    private static int distance(String typed, String word) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(typed.toLowerCase(Locale.ROOT), word.toLowerCase(Locale.ROOT));
    }
}
