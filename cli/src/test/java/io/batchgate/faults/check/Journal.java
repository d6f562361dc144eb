package io.batchgate.faults.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** The senders' own record of what they began to send, and of what was acknowledged. */
public final class Journal {
    private static final int RECENT = 24;

    private final List<Content> begun = new ArrayList<>();
    private final Map<Integer, Content> bySerial = new HashMap<>();
    private final Map<String, Content> bySha256 = new HashMap<>();
    private final Map<Content, String> digests = new HashMap<>();
    private final Map<String, List<Upload>> acknowledged = new TreeMap<>();
    private final Set<String> unanswered = new HashSet<>();
    private int uploads;

    /** The digest is of the bytes as they were sent, which may be gzipped. */
    record Upload(Content content, String sha256) {}

    /** A path's uploads, in the order of their acknowledgement. */
    record History(String path, List<Upload> uploads) {
        Feed feed() {
            return last().feed();
        }

        Content last() {
            return uploads.get(uploads.size() - 1).content();
        }

        /** The versions that must have been accepted. Sending the accepted content again makes none. */
        List<Content> accepted() {
            return uploads.stream()
                    .map(Upload::content)
                    .filter(Content::isAcceptable)
                    .distinct()
                    .toList();
        }

        Optional<Content> inForce() {
            return accepted().stream().reduce((older, newer) -> newer);
        }
    }

    public synchronized void begin(Content content, byte[] plain) {
        String sha256 = Digests.of(plain);
        begun.add(content);
        bySerial.put(content.serial(), content);
        bySha256.put(sha256, content);
        digests.put(content, sha256);
    }

    /** Both the data and its control file have been acknowledged. */
    public synchronized void acknowledge(Content content, byte[] uploaded) {
        acknowledged
                .computeIfAbsent(content.path(), path -> new ArrayList<>())
                .add(new Upload(content, Digests.of(uploaded)));
        uploads++;
    }

    /** A frozen gateway was left with a request for this path, and may carry it out when it wakes. */
    public synchronized void leaveUnanswered(Content content) {
        unanswered.add(content.path());
    }

    public synchronized int uploads() {
        return uploads;
    }

    public synchronized int files() {
        return acknowledged.size();
    }

    /** The content that each path must have now. */
    public List<Content> inForce() {
        return histories().stream()
                .flatMap(history -> history.inForce().stream())
                .toList();
    }

    public synchronized List<Content> sent() {
        return List.copyOf(begun);
    }

    synchronized List<History> histories() {
        return acknowledged.entrySet().stream()
                .map(entry -> new History(entry.getKey(), List.copyOf(entry.getValue())))
                .toList();
    }

    synchronized boolean wasLeftUnanswered(String path) {
        return unanswered.contains(path);
    }

    synchronized Optional<Content> withSerial(int serial) {
        return Optional.ofNullable(bySerial.get(serial));
    }

    /** The content that has this digest, if readers may see it under this path. */
    synchronized Optional<Content> acceptable(String path, String sha256) {
        return Optional.ofNullable(bySha256.get(sha256))
                .filter(content -> content.isAcceptable() && content.path().equals(path));
    }

    synchronized String sha256(Content content) {
        return digests.get(content);
    }

    /** One of the last few, on which the gateway is likely to be working. */
    synchronized Optional<Content> recent(RandomGenerator random, boolean delivered) {
        List<Content> fitting = new ArrayList<>();
        for (int index = begun.size() - 1; index >= 0 && fitting.size() < (delivered ? 4 : RECENT); index--) {
            if (!delivered || begun.get(index).feed().sequel() == Feed.Sequel.DELIVER) {
                fitting.add(begun.get(index));
            }
        }
        return fitting.isEmpty() ? Optional.empty() : Optional.of(fitting.get(random.nextInt(fitting.size())));
    }
}
