package io.batchgate.admin.requests;

import io.batchgate.admin.errors.RequestException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.Locale;
import java.util.regex.Pattern;

/** How URLs and JSON write dates and constants. */
public final class WireFormat {
    private static final Pattern DATE = Pattern.compile("[1-9]\\d{3}(\\d{4}|-\\d\\d-\\d\\d)");

    private WireFormat() {}

    /** Such as at-risk. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static <E extends Enum<E>> E constant(Class<E> type, String text) {
        return EnumSet.allOf(type).stream()
                .filter(each -> of(each).equals(text))
                .findFirst()
                .orElseThrow(() -> RequestException.badRequest(Message.of(
                        "console.error.unknown-constant",
                        Parts.quote(text),
                        Message.list(
                                EnumSet.allOf(type).stream().map(WireFormat::of).toList()))));
    }

    /** Takes 20190620, and 2019-06-20 as a browser's date field sends it. */
    public static LocalDate date(String text) {
        if (!DATE.matcher(text).matches()) {
            throw RequestException.badRequest(Message.of("console.error.invalid-date", Parts.quote(text)));
        }
        try {
            return Parts.date(text.replace("-", ""));
        } catch (NameException e) {
            throw RequestException.badRequest(e.message());
        }
    }

    public static FilePath path(String text) {
        try {
            return FilePath.parse(text);
        } catch (NameException e) {
            throw RequestException.badRequest(e.message());
        }
    }
}
