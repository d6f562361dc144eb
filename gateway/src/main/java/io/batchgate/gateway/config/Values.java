package io.batchgate.gateway.config;

import com.google.common.net.HostAndPort;
import io.batchgate.naming.NameException;
import io.batchgate.naming.Parts;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How single values are written. Each method says what is wrong by an IllegalArgumentException. */
public final class Values {
    private static final Pattern QUANTITY = Pattern.compile("([0-9]+(?:\\.[0-9]+)?) ?([A-Za-z]*)");
    private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");
    private static final Map<String, Long> MILLISECONDS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private static final DateTimeFormatter DATE =
            DateTimeFormatter.ofPattern("[uuuu-M-d][uuuu/M/d][uuuuMMdd]").withResolverStyle(ResolverStyle.STRICT);

    private Values() {}

    public static Duration duration(String text) {
        return Duration.ofMillis(quantity(text, MILLISECONDS::get, "a time such as 30s, 5m, 2h or 35d"));
    }

    /** A size as settings write it, in the largest unit that holds it exactly. */
    public static String formatSize(long bytes) {
        int unit = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, SIZE_UNITS.size() - 1);
        return (bytes >> (10 * unit)) + SIZE_UNITS.get(unit);
    }

    /** A time as settings write it, in the largest unit that holds it exactly. */
    public static String formatDuration(Duration time) {
        Map.Entry<String, Long> unit = MILLISECONDS.entrySet().stream()
                .filter(each -> time.toMillis() % each.getValue() == 0)
                .max(Map.Entry.comparingByValue())
                .orElseThrow();
        return time.toMillis() / unit.getValue() + unit.getKey();
    }

    static long size(String text) {
        return quantity(text, Values::bytesIn, "a size such as 64KiB, 4MiB or 2GiB");
    }

    static Function<String, Long> sizeBetween(long least, long most) {
        return text -> {
            long size = size(text);
            if (size < least || size > most) {
                throw expected("a size from " + formatSize(least) + " to " + formatSize(most), text);
            }
            return size;
        };
    }

    static long rate(String text) {
        String example = "a rate such as 20MiB/s";
        long rate = text.endsWith("/s") ? quantity(text.substring(0, text.length() - 2), Values::bytesIn, example) : 0;
        if (rate == 0) {
            throw expected(example, text);
        }
        return rate;
    }

    static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw expected("true or false", text);
        };
    }

    static Function<String, Integer> between(int least, int most) {
        return text -> {
            if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
                throw expected("a whole number from " + least + " to " + most, text);
            }
            return Integer.parseInt(text);
        };
    }

    static Function<String, String> oneOf(String what, Collection<String> known) {
        return text -> {
            if (!known.contains(text)) {
                throw new IllegalArgumentException(
                        "there is no " + what + " " + Parts.quote(text) + Suggestions.hint(text, known));
            }
            return text;
        };
    }

    /** Reads a constant by its name in lower case. */
    static <E extends Enum<E>> Function<String, E> oneOf(Class<E> type) {
        List<String> names = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        return oneOf("choice", names).andThen(name -> type.getEnumConstants()[names.indexOf(name)]);
    }

    static Duration interval(String text) {
        Duration interval = duration(text);
        if (interval.toSeconds() < 1) {
            throw expected("a time of at least 1s", text);
        }
        return interval;
    }

    static LocalTime timeOfDay(String text) {
        if (!text.matches("([01]?[0-9]|2[0-3]):[0-5][0-9]")) {
            throw expected("a time of day such as \"08:00\"", text);
        }
        return LocalTime.parse(text, DateTimeFormatter.ofPattern("H:mm"));
    }

    static LocalDate date(String text) {
        try {
            return LocalDate.parse(text, DATE);
        } catch (DateTimeParseException e) {
            throw expected("a date such as 2019-06-20", text);
        }
    }

    static ZoneId timezone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("there is no time zone " + Parts.quote(text)
                    + Suggestions.hint(text, ZoneId.getAvailableZoneIds()));
        }
    }

    static Charset charset(String text) {
        try {
            return Charset.forName(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("there is no encoding " + Parts.quote(text)
                    + Suggestions.hint(text, Charset.availableCharsets().keySet()));
        }
    }

    static InetSocketAddress listenAddress(String text) {
        if (!text.matches(".+:[0-9]{1,5}")) {
            throw expected("an address and port such as \"127.0.0.1:2222\"", text);
        }
        HostAndPort parsed = HostAndPort.fromString(text).requireBracketsForIPv6();
        InetSocketAddress address = new InetSocketAddress(parsed.getHost(), parsed.getPort());
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("the host " + Parts.quote(parsed.getHost()) + " is unknown");
        }
        return address;
    }

    static String systemCode(String text) {
        try {
            return Parts.systemCode(text);
        } catch (NameException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    static IllegalArgumentException expected(String what, String text) {
        return new IllegalArgumentException("expected " + what + ", not " + Parts.quote(text));
    }

    private static @Nullable Long bytesIn(String unit) {
        int power = unit.isEmpty() ? 0 : SIZE_UNITS.indexOf(unit);
        return power < 0 ? null : 1L << (10 * power);
    }

    private static long quantity(String text, Function<String, @Nullable Long> units, String example) {
        Matcher matcher = QUANTITY.matcher(text);
        Long unit = matcher.matches() ? units.apply(matcher.group(2)) : null;
        if (unit == null) {
            throw expected(example, text);
        }
        try {
            return new BigDecimal(matcher.group(1))
                    .multiply(BigDecimal.valueOf(unit))
                    .toBigInteger()
                    .longValueExact();
        } catch (ArithmeticException e) {
            throw expected(example, text);
        }
    }
}
