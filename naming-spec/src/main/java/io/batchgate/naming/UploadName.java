package io.batchgate.naming;

import java.util.Locale;
import java.util.stream.Stream;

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

    record Control(String name, FilePath path) implements UploadName {
        @Override
        public Folder folder() {
            return path.folder();
        }
    }

    /** A name that means nothing until it is renamed. */
    record Temporary(String name, Folder folder) implements UploadName {}

    static boolean isTemporary(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.startsWith(".")
                || Stream.of(".tmp", ".part", ".partial", ".filepart").anyMatch(lower::endsWith);
    }
}
