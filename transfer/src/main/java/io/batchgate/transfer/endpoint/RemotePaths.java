package io.batchgate.transfer.endpoint;

import com.google.common.base.Splitter;
import java.net.URI;

/** Paths at an endpoint, which have {@code /} between their segments on every system. */
public final class RemotePaths {
    private RemotePaths() {}

    public static String join(String folder, String name) {
        return folder.isEmpty() || name.isEmpty() || folder.endsWith("/") ? folder + name : folder + "/" + name;
    }

    /** The folder that holds a path. The top of a tree, whether empty or {@code /}, is its own parent. */
    public static String parent(String path) {
        int slash = path.lastIndexOf('/');
        return slash == 0 ? "/" : path.substring(0, Math.max(slash, 0));
    }

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Whether this names something directly inside a folder. */
    static boolean isName(String name) {
        return !name.isEmpty() && !isDots(name) && name.indexOf('/') < 0 && name.indexOf('\0') < 0;
    }

    static boolean isDots(String name) {
        return name.equals(".") || name.equals("..");
    }

    static boolean staysInside(String path) {
        // A server on Windows reads a backslash as a slash.
        return path.isEmpty()
                || (Splitter.on('/').splitToStream(path).allMatch(RemotePaths::isName)
                        && Splitter.on('/')
                                .splitToStream(path.replace('\\', '/'))
                                .noneMatch(".."::equals));
    }

    /** The URL's path, without a slash at its end. */
    static String root(URI url) {
        return "/" + String.join("/", Splitter.on('/').omitEmptyStrings().split(url.getPath()));
    }
}
