package io.batchgate.gateway.intake;

import io.batchgate.message.Message;
import io.batchgate.validator.control.BadControlException;
import io.batchgate.validator.control.ControlStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * A list of parts, laid beside the parts that are there.
 *
 * @param listed the parts that are listed and whole, in numeric order
 * @param missing the listed names that have no whole part
 */
public record PartList<T>(List<Listed<T>> listed, List<String> missing, List<T> unlisted) {
    public record Listed<T>(T part, ControlStatement statement) {}

    /** Takes the parts by their names, whose letter case does not count. */
    public static <T> PartList<T> of(
            Map<String, ControlStatement> lines,
            List<T> parts,
            Function<T, String> name,
            ToLongFunction<T> number,
            Predicate<T> isWhole)
            throws BadControlException {
        Map<String, T> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        parts.forEach(part -> byName.put(name.apply(part), part));
        SortedMap<Long, Listed<T>> listed = new TreeMap<>();
        List<String> missing = new ArrayList<>();
        for (Map.Entry<String, ControlStatement> line : lines.entrySet()) {
            T part = byName.remove(line.getKey());
            if (part == null || !isWhole.test(part)) {
                missing.add(line.getKey());
            } else if (listed.put(number.applyAsLong(part), new Listed<>(part, line.getValue())) != null) {
                throw new BadControlException(Message.of("intake.part-twice", number.applyAsLong(part)));
            }
        }
        return new PartList<>(List.copyOf(listed.values()), missing, List.copyOf(byName.values()));
    }

    /** The rows of a part that is not listed would be lost. */
    public static BadControlException notListed(String part) {
        return new BadControlException(Message.of("intake.part-not-listed", part));
    }
}
