package io.batchgate.gateway.ports.tree;

import com.google.common.base.Splitter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** A path in a system's tree. It is only ever looked up in the ledger, never on disk. */
public record TreePath(List<String> segments) {
    /** Reads a path as a client typed it. Every path starts at the root, and {@code ..} stops there. */
    public static TreePath of(String typed) {
        Deque<String> segments = new ArrayDeque<>();
        for (String segment : Splitter.on('/').omitEmptyStrings().split(typed)) {
            if (segment.equals("..")) {
                segments.pollLast();
            } else if (!segment.equals(".")) {
                segments.addLast(segment);
            }
        }
        return new TreePath(List.copyOf(segments));
    }

    List<String> folder() {
        return segments.subList(0, Math.max(segments.size() - 1, 0));
    }

    String name() {
        return segments.isEmpty() ? "" : segments.get(segments.size() - 1);
    }

    /** The path without a leading slash. */
    @Override
    public String toString() {
        return String.join("/", segments);
    }
}
