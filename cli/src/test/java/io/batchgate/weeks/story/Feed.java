package io.batchgate.weeks.story;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * A feed's settings. A feed with two loads has one of these for each table.
 *
 * @param branch its constant, or empty
 */
public record Feed(String id, Mode mode, List<String> columns, List<String> key, String branch, Set<Trait> traits) {
    /** The column whose value {@code D} deletes a key, in a mode that merges. */
    public static final String FLAG = "op";

    /** The column of {@link Trait#IGNORES}. */
    public static final String IGNORED = "grp";

    public enum Trait {
        BATCHES,
        HOLDS_CORRECTIONS,
        /** It calls the database by a second name. */
        ALIAS,
        /** A job follows it. */
        JOB,
        /** A change in one column alone makes no new period. */
        IGNORES,
        REQUIRES_AMOUNT,
        /** A job after all feeds adds up the week. */
        WEEKLY_TOTAL,
        /** A job after all feeds adds each day to the total of the day before. */
        RUNNING_TOTAL,
        /** A further target gets only the changes of its full files. */
        CHANGES_ONLY,
        /** That target gets only the rows in CNY. */
        WHERE,
        /** That target does not get the group. */
        DROP,
        /** The main table has its own names for the amount and the date, and no load id. */
        EXISTING_TABLE
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public Row constants() {
        return Row.EMPTY.with("branch", branch);
    }

    public boolean hasDeleteFlag() {
        return mode.merges() && columns.contains(FLAG);
    }

    public boolean deletes(Row row) {
        return hasDeleteFlag() && row.get(FLAG).equals("D");
    }

    public List<String> loadedColumns() {
        return columns.stream()
                .filter(column -> !(hasDeleteFlag() && column.equals(FLAG)))
                .toList();
    }

    public List<String> derivedColumns() {
        return columns.stream()
                .filter(column -> !(has(Trait.DROP) && column.equals("grp")))
                .toList();
    }

    public Feed with(Collection<Trait> more) {
        Set<Trait> all = new TreeSet<>(traits);
        all.addAll(more);
        return new Feed(id, mode, columns, key, branch, all);
    }

    public Feed inMode(Mode other) {
        return new Feed(id, other, columns, key, branch, traits);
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
