package io.batchgate.naming;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A data file's name as uploaded: {@code SRC_DESC_DATE_EXTENT_FREQ[_BATCH].txt[.gz][.pgp]}, in its folder. */
public record DataName(FilePath path, boolean gzipped, boolean encrypted) {
    private static final String SCHEME = "SOURCE_DESCRIPTION_DATE_EXTENT_FREQUENCY.txt";
    private static final Pattern ENDINGS = Pattern.compile("\\.txt(\\.gz)?(\\.pgp|\\.gpg)?");
    private static final Pattern ANY_CASE_ENDINGS = Pattern.compile("(?i)(\\.txt)?(\\.gz)?(\\.pgp|\\.gpg)?\\z");
    private static final Pattern DIGITS = Pattern.compile("[0-9]+");
    private static final Pattern BATCH = Pattern.compile("(?!000)[0-9]{3}");

    /** Reads {@code SRC/DATE/TGT/name}. */
    public static DataName parse(String text) throws NameException {
        int slash = text.lastIndexOf('/');
        return parse(Folder.parse(text.substring(0, Math.max(slash, 0))), text.substring(slash + 1));
    }

    public static DataName parse(Folder folder, String name) throws NameException {
        int dot = name.indexOf('.');
        Matcher endings = ENDINGS.matcher(dot < 0 ? "" : name.substring(dot));
        if (!endings.matches()) {
            throw NameException.malformed(
                    "the name " + Parts.quote(name) + " must end in .txt, which only .gz and then .pgp may follow");
        }
        return new DataName(
                parseStem(folder, name.substring(0, dot)), endings.group(1) != null, endings.group(2) != null);
    }

    /** Reads a name that is in no folder, as if it were in its own source's and date's folder for this target. */
    public static DataName parseAlone(String name, String target) throws NameException {
        Stem stem = Stem.parse(name.substring(0, name.contains(".") ? name.indexOf('.') : name.length()));
        return parse(new Folder(stem.source(), stem.date(), target), name);
    }

    public boolean isWrapped() {
        return gzipped || encrypted;
    }

    static String stemOf(String name) {
        return ANY_CASE_ENDINGS.matcher(name).replaceFirst("").toUpperCase(Locale.ROOT);
    }

    static FilePath parseStem(Folder folder, String text) throws NameException {
        Stem stem = Stem.parse(text);
        if (!stem.source().equals(folder.source())) {
            throw NameException.malformed(
                    "the name's source " + stem.source() + " differs from the folder's, " + folder.source());
        }
        if (!stem.date().equals(folder.date())) {
            throw NameException.malformed("the name's date " + Parts.format(stem.date())
                    + " differs from the folder's, " + Parts.format(folder.date()));
        }
        return new FilePath(folder, stem.description(), stem.extent(), stem.frequency(), stem.batch());
    }

    private record Stem(
            String source, String description, LocalDate date, Extent extent, Frequency frequency, int batch) {
        /** Reads from both ends, since the description may hold underscores. */
        static Stem parse(String text) throws NameException {
            List<String> parts = List.of(text.split("_", -1));
            String last = parts.get(parts.size() - 1);
            boolean numbered = DIGITS.matcher(last).matches() && last.length() < 8;
            int end = parts.size() - (numbered ? 1 : 0);
            if (end < 5) {
                throw NameException.malformed("the name " + Parts.quote(text) + " lacks a part of " + SCHEME);
            }
            String source = Parts.systemCode(parts.get(0));
            Frequency frequency = Frequency.spelled(parts.get(end - 1))
                    .orElseThrow(() -> NameException.malformed(
                            "the frequency " + Parts.quote(parts.get(end - 1)) + " is not D, W, M, Q or Y"));
            Extent extent = Extent.spelled(parts.get(end - 2))
                    .orElseThrow(() -> NameException.malformed(
                            "the extent " + Parts.quote(parts.get(end - 2)) + " is not ALL, ADD or INC"));
            LocalDate date = Parts.date(parts.get(end - 3));
            String description = Parts.description(String.join("_", parts.subList(1, end - 3)));
            if (numbered && !BATCH.matcher(last).matches()) {
                throw NameException.malformed("the batch number " + last + " is not three digits from 001");
            }
            if (numbered && extent == Extent.ALL) {
                throw NameException.malformed("only ADD files have a batch number, and this one is ALL");
            }
            return new Stem(source, description, date, extent, frequency, numbered ? Integer.parseInt(last) : 0);
        }
    }
}
