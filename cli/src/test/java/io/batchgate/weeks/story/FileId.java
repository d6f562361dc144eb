package io.batchgate.weeks.story;

import java.time.LocalDate;
import java.util.Comparator;
import java.util.Locale;

/**
 * A file's path, on a day of June 2019.
 *
 * @param batch 0 for none
 */
public record FileId(String feed, int day, boolean all, int batch) {
    public static final Comparator<FileId> ORDER = Comparator.comparingInt(FileId::day)
            .thenComparing(FileId::feed)
            .thenComparing(file -> !file.all())
            .thenComparingInt(FileId::batch);

    public static LocalDate date(int day) {
        return LocalDate.of(2019, 6, day);
    }

    public boolean isBefore(FileId other) {
        return ORDER.compare(this, other) < 0;
    }

    public String path() {
        return "CBS/201906%1$02d/EDW/CBS_%2$s_201906%1$02d_%3$s_D%4$s.txt"
                .formatted(day, feed.toUpperCase(Locale.ROOT), all ? "ALL" : "ADD", batch == 0 ? "" : "_00" + batch);
    }

    /** The path of the file with its changes. */
    public String derivedPath() {
        return path().replace("/EDW/", "/RISK/").replace("_ALL_", "_ADD_");
    }

    @Override
    public String toString() {
        return feed + " " + day + (all ? " ALL" : " ADD") + (batch == 0 ? "" : " #" + batch);
    }
}
