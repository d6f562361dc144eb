package io.batchgate.naming;

import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The names that one feed takes.
 *
 * @param copies the targets that get a copy of another's files, each with that other
 * @param extent the only extent allowed; null allows both
 * @param daysAhead how far after today a business date may lie
 * @param controlSuffix null if the feed has no control files
 */
public record ExpectedNames(
        FeedKey feed,
        Set<String> targets,
        Map<String, String> copies,
        @Nullable Extent extent,
        boolean batches,
        int daysAhead,
        @Nullable String controlSuffix) {
    public static final int DEFAULT_DAYS_AHEAD = 1;

    void admit(FilePath path, LocalDate today) throws NameException {
        String name = "the feed " + feed.description();
        String original = copies.get(path.folder().target());
        if (original != null) {
            throw NameException.unexpected("the target " + path.folder().target() + " gets a copy of what " + name
                    + " sends to " + original + "; send the file there");
        }
        if (!targets.contains(path.folder().target())) {
            throw NameException.unexpected(name + " goes to " + String.join(" and ", new TreeSet<>(targets))
                    + ", not to the target " + path.folder().target());
        }
        if (extent != null && extent != path.extent()) {
            throw NameException.unexpected(name + " takes only the extent " + extent + ", not " + path.extent());
        }
        if (path.batch() != 0 && !batches) {
            throw NameException.unexpected(name + " takes no batch numbers; 'batches: true' would allow them");
        }
        admitDate(path.folder().date(), today, daysAhead);
    }

    static void admitDate(LocalDate date, LocalDate today, int daysAhead) throws NameException {
        LocalDate latest = today.plusDays(daysAhead);
        if (date.isAfter(latest)) {
            throw NameException.malformed("the date " + Parts.format(date) + " lies in the future: the latest is "
                    + Parts.format(latest) + ", unless the feed's 'days-ahead' allows more");
        }
    }
}
