package io.batchgate.weeks.story;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * A feed's settings. All feeds of a week load one table.
 *
 * @param branch its constant, or empty
 */
public record Feed(String id, Mode mode, List<String> columns, List<String> key, String branch, Set<Trait> traits) {
    public enum Trait {
        BATCHES,
        HOLDS_CORRECTIONS,
        /** It calls the database by a second name. */
        ALIAS,
        /** A job follows it. */
        JOB
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public Row constants() {
        return Row.EMPTY.with("branch", branch);
    }

    public Feed without(Trait trait) {
        Set<Trait> rest = new TreeSet<>(traits);
        rest.remove(trait);
        return new Feed(id, mode, columns, key, branch, rest);
    }

    @Override
    public String toString() {
        return id + ": " + mode + " " + columns
                + (key.isEmpty() ? "" : ", key " + key)
                + (branch.isEmpty() ? "" : ", branch " + branch)
                + (traits.isEmpty() ? "" : ", " + traits.toString().toLowerCase(Locale.ROOT));
    }
}
