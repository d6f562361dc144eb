package io.batchgate.admin.requests;

import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How URLs and JSON write dates and constants. */
public final class Spelling {
    private static final Pattern DATE = Pattern.compile("[1-9]\\d{3}(\\d{4}|-\\d\\d-\\d\\d)");

    private Spelling() {}

    /** Such as at-risk. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static <E extends Enum<E>> E constant(Class<E> type, String text) {
        return EnumSet.allOf(type).stream()
                .filter(each -> of(each).equals(text))
                .findFirst()
                .orElseThrow(() -> Rejections.wrong(Parts.quote(text) + " is none of "
                        + EnumSet.allOf(type).stream().map(Spelling::of).collect(Collectors.joining(", "))));
    }

    /** Takes 20190620, and 2019-06-20 as a browser's date field sends it. */
    public static LocalDate date(String text) {
        if (!DATE.matcher(text).matches()) {
            throw Rejections.wrong("the date " + Parts.quote(text) + " is not written as in 20190620");
        }
        try {
            return Parts.date(text.replace("-", ""));
        } catch (NameException e) {
            throw Rejections.wrong(String.valueOf(e.getMessage()));
        }
    }

    public static FilePath path(String text) {
        try {
            return FilePath.parse(text);
        } catch (NameException e) {
            throw Rejections.wrong(String.valueOf(e.getMessage()));
        }
    }
}
