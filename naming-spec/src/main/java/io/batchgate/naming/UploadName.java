package io.batchgate.naming;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an admitted name stands for. */
public sealed interface UploadName {
    Folder folder();

    /** The name within the folder, as typed. */
    String name();

    record Data(String name, DataName data) implements UploadName {
        @Override
        public Folder folder() {
            return data.path().folder();
        }
    }

    /**
     * A control file's name.
     *
     * @param wrappers those of the data name that it contains, as in {@code X.txt.gz.ok}; null for a bare name such as
     *     {@code X.ok}, which fits data in any wrappers
     */
    record Control(String name, FilePath path, @Nullable Wrappers wrappers) implements UploadName {
        @Override
        public Folder folder() {
            return path.folder();
        }
    }

    /**
     * A name that means nothing until it is renamed.
     *
     * @param draftOf the file whose data this seems to be an unfinished upload of; null if the name contains no data
     *     name of this folder, or if it is an unfinished control file
     */
    record Temporary(String name, Folder folder, @Nullable FilePath draftOf) implements UploadName {}

    static boolean isTemporary(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.startsWith(".")
                || Stream.of(".tmp", ".part", ".partial", ".filepart").anyMatch(lower::endsWith);
    }
}
