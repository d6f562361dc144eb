package io.batchgate.gateway.ports.tree;

import io.batchgate.naming.FilePath;
import io.batchgate.naming.Folder;
import io.batchgate.naming.NameException;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** One of the parts that a system's tree is laid together from. Paths are given as their segments. */
interface View {
    boolean hasFolder(List<String> path);

    /** The names of the folders in a folder that this view has. */
    Collection<String> foldersIn(List<String> path);

    /** The files in a folder that this view has. */
    List<Entry> filesIn(List<String> path) throws IOException;

    Optional<Entry> file(List<String> folder, String name) throws IOException;

    /** The folder of the scheme that these segments spell, if they do. */
    static Optional<Folder> folder(List<String> path) {
        try {
            return Optional.of(Folder.parse(String.join("/", path)));
        } catch (NameException e) {
            return Optional.empty();
        }
    }

    /** The file whose path is spelled exactly this way, followed by the suffix. */
    static Optional<FilePath> path(List<String> folder, String name, String suffix) {
        if (!name.endsWith(suffix)) {
            return Optional.empty();
        }
        String typed = String.join("/", folder) + "/" + name.substring(0, name.length() - suffix.length());
        try {
            return Optional.of(FilePath.parse(typed))
                    .filter(path -> path.toString().equals(typed));
        } catch (NameException e) {
            return Optional.empty();
        }
    }
}
