package io.batchgate.naming;

import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names that one source may write, as its feeds say. */
public final class SourceNames {
    /** Known even to a source that uses others, so that a refusal can say which its feed has. */
    private static final List<String> USUAL_CONTROL_SUFFIXES =
            List.of(".ok", ".md5", ".sha256", ".sm3", ".ctl", ".ctrl", ".flg", ".flag", ".done", ".end", ".chk");

    private static final Pattern FILE_NAME = Pattern.compile("\\P{Cc}{1,255}");

    private final String source;
    private final Map<FeedKey, ExpectedNames> feeds = new LinkedHashMap<>();
    private final Set<String> targets = new TreeSet<>();
    private final Set<String> controlSuffixes =
            new TreeSet<>(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));
    private final int daysAhead;

    public SourceNames(String source, List<ExpectedNames> expected) {
        this.source = source;
        controlSuffixes.addAll(USUAL_CONTROL_SUFFIXES);
        for (ExpectedNames names : expected) {
            feeds.put(names.feed(), names);
            targets.addAll(names.targets());
            targets.addAll(names.copies().keySet());
            if (names.controlSuffix() != null) {
                controlSuffixes.add(names.controlSuffix());
            }
        }
        daysAhead = expected.stream().mapToInt(ExpectedNames::daysAhead).max().orElse(0);
    }

    /** The systems that this source sends to, in order. Empty for a system that is no source. */
    public Set<String> targets() {
        return Collections.unmodifiableSet(targets);
    }

    /** Says what {@code SRC/DATE/TGT/name} stands for. A refusal of a near miss gives the name that would be taken. */
    public UploadName admit(String typed, LocalDate today) throws NameException {
        try {
            return classify(typed, today);
        } catch (NameException refusal) {
            for (String guess : NearMiss.guesses(typed, feeds.values(), controlSuffix(typed) != null)) {
                if (takes(guess, today)) {
                    throw new NameException(
                            refusal.kind(), refusal.getMessage() + ". This name would be taken: /" + guess);
                }
            }
            throw refusal;
        }
    }

    /** Admits {@code SRC}, {@code SRC/DATE} or {@code SRC/DATE/TGT}, if some feed's files could lie below it. */
    public void admitFolder(String typed, LocalDate today) throws NameException {
        String[] parts = typed.split("/", -1);
        if (parts.length > 3) {
            throw NameException.malformed("there are no folders below /SOURCE/DATE/TARGET");
        }
        admitSource(Parts.systemCode(parts[0]));
        if (parts.length > 1) {
            ExpectedNames.admitDate(Parts.date(parts[1]), today, daysAhead);
        }
        if (parts.length > 2 && !targets.contains(Parts.systemCode(parts[2]))) {
            throw NameException.unexpected("no feed of " + source + " goes to the target " + parts[2]
                    + "; its targets are " + String.join(", ", targets));
        }
    }

    private boolean takes(String typed, LocalDate today) {
        try {
            classify(typed, today);
            return true;
        } catch (NameException e) {
            return false;
        }
    }

    private UploadName classify(String typed, LocalDate today) throws NameException {
        int slash = typed.lastIndexOf('/');
        Folder folder = Folder.parse(typed.substring(0, Math.max(slash, 0)));
        admitSource(folder.source());
        String name = typed.substring(slash + 1);
        if (!FILE_NAME.matcher(name).matches()) {
            throw NameException.malformed(
                    "the name " + Parts.quote(name) + " must be 1 to 255 characters, with no control character");
        }
        if (UploadName.isTemporary(name)) {
            admitFolder(folder.toString(), today);
            return new UploadName.Temporary(name, folder);
        }
        String suffix = controlSuffix(name);
        if (suffix == null) {
            DataName data = DataName.parse(folder, name);
            feedOf(data.path()).admit(data.path(), today);
            return new UploadName.Data(name, data);
        }
        FilePath path = DataName.parseStem(folder, DataName.stemOf(name.substring(0, name.length() - suffix.length())));
        ExpectedNames feed = feedOf(path);
        feed.admit(path, today);
        if (!suffix.equalsIgnoreCase(feed.controlSuffix())) {
            throw NameException.unexpected("the feed " + path.description()
                    + (feed.controlSuffix() == null
                            ? " has no control files: send the data alone"
                            : " has control files that end in " + feed.controlSuffix()));
        }
        return new UploadName.Control(name, path);
    }

    private @Nullable String controlSuffix(String name) {
        return controlSuffixes.stream()
                .filter(suffix -> name.regionMatches(true, name.length() - suffix.length(), suffix, 0, suffix.length()))
                .findFirst()
                .orElse(null);
    }

    private void admitSource(String named) throws NameException {
        if (feeds.isEmpty()) {
            throw new NameException(NameException.Kind.FOREIGN, source + " is no feed's source, so it cannot write");
        }
        if (!named.equals(source)) {
            throw new NameException(
                    NameException.Kind.FOREIGN,
                    "the source " + named + " is not the login: " + source + " writes only under /" + source);
        }
    }

    private ExpectedNames feedOf(FilePath path) throws NameException {
        ExpectedNames feed = feeds.get(path.feed());
        if (feed != null) {
            return feed;
        }
        String frequencies = feeds.keySet().stream()
                .filter(key -> key.description().equals(path.description()))
                .map(key -> key.frequency().name())
                .collect(Collectors.joining(" or "));
        throw NameException.unexpected(
                frequencies.isEmpty()
                        ? source + " has no feed with the description " + path.description()
                        : "the feed " + path.description() + " has the frequency " + frequencies + ", not "
                                + path.frequency());
    }
}
