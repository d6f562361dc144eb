package io.batchgate.validator.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.Message;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.value.PatternDecoder;
import io.batchgate.validator.value.Storage;
import io.batchgate.validator.value.StoredForm;
import io.batchgate.validator.value.Translation;
import io.batchgate.validator.value.ValueDecoder;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * One column of a feed.
 *
 * @param name is turned to lower case, as tables have it
 * @param heading what a header calls the column, if not its name
 * @param required is always true of a key column
 * @param values the only codes allowed; empty allows any
 * @param match a regular expression for the whole value
 * @param pattern java.time letters for a date or timestamp, with {@code y} as the year
 * @param baseYear the first year that a two-digit year can mean
 * @param width in a fixed-width record
 * @param trim null to do as the format says, and so for {@code halfWidth}
 * @param since the first business date whose files have the column,  as {@code until} is the last
 * @param nulls the column's own spellings of NULL; null to take the format's
 * @param skip whether the field is a filler, which is neither checked nor loaded
 * @param translation what each code becomes before it is typed
 * @param headerPosition set, and counted from 1, if the name comes from a file's header and not from the feed
 */
public record Column(
        String name,
        ColumnType type,
        @Nullable String heading,
        boolean required,
        boolean key,
        List<String> values,
        @Nullable String match,
        @Nullable String pattern,
        @Nullable Integer baseYear,
        @Nullable Integer width,
        @Nullable Boolean trim,
        @Nullable Boolean halfWidth,
        @Nullable LocalDate since,
        @Nullable LocalDate until,
        @Nullable List<String> nulls,
        boolean skip,
        @Nullable Storage storage,
        @Nullable Translation translation,
        @Nullable String comment,
        @Nullable Integer headerPosition) {
    public static final Set<String> RESERVED = Set.of("etl_date", "etl_load_id");

    /** PostgreSQL silently truncates longer names. */
    public static final int MAX_NAME_LENGTH = 63;

    private static final int EXAMPLE_YEAR = 2019;
    private static final int DATE_DIGITS = 8;
    private static final int MAX_PACKED_WIDTH = 20;

    public Column {
        name = name.toLowerCase(Locale.ROOT);
        required = required || key;
        values = List.copyOf(values);
        nulls = nulls == null ? null : List.copyOf(nulls);
        checkName(name, headerPosition);
        if (heading != null && heading.isBlank()) {
            throw new LayoutException("heading", Message.of("validator.layout.empty-heading"));
        }
        checkBaseYear(pattern, baseYear);
        checkMatch(match);
        checkDates(since, until, key);
        if (storage != null) {
            checkStorage(storage, type, pattern, translation != null);
            checkBytes(storage, type, width, match, nulls);
        }
        ValueDecoder decoder = typeDecoder(type, pattern, baseYear, ReadingRules.CURRENT);
        if (translation != null) {
            checkTranslation(translation, decoder);
        }
        for (String value : values) {
            if (!decoder.accepts(value)) {
                throw new LayoutException("values", decoder.explain(value, Message.from(Wording.quoted(value))));
            }
        }
    }

    /** A column with no rule but its type. */
    public static Column of(String name, ColumnType type) {
        return of(name, type, false, false);
    }

    public static Column of(String name, ColumnType type, boolean required, boolean key) {
        return new Column(
                name, type, null, required, key, List.of(), null, null, null, null, null, null, null, null, null, false,
                null, null, null, null);
    }

    /** A column that was found in a file, and that no feed lists. */
    public static Column found(
            String name,
            ColumnType type,
            @Nullable String heading,
            @Nullable String pattern,
            @Nullable Integer position) {
        return new Column(
                name, type, heading, false, false, List.of(), null, pattern, null, null, null, null, null, null, null,
                false, null, null, null, position);
    }

    /** The same column with its own spellings of NULL. */
    public Column withNulls(List<String> spellings) {
        return new Column(
                name,
                type,
                heading,
                required,
                key,
                values,
                match,
                pattern,
                baseYear,
                width,
                trim,
                halfWidth,
                since,
                until,
                spellings,
                skip,
                storage,
                translation,
                comment,
                headerPosition);
    }

    /** The same values under the name that a table has for them. */
    public Column renamed(String tableName) {
        return new Column(
                tableName, type, null, required, key, List.of(), null, null, null, null, null, null, since, until, null,
                false, null, null, comment, null);
    }

    /** A field that is passed over. */
    public static Column filler(
            String name,
            @Nullable String heading,
            @Nullable Integer width,
            @Nullable LocalDate since,
            @Nullable LocalDate until) {
        return new Column(
                name,
                ColumnType.TEXT,
                heading,
                false,
                false,
                List.of(),
                null,
                null,
                null,
                width,
                null,
                null,
                since,
                until,
                null,
                true,
                null,
                null,
                null,
                null);
    }

    /** Whether the files of this business date have the column. */
    public boolean isSentOn(LocalDate date) {
        return (since == null || !date.isBefore(since)) && (until == null || !date.isAfter(until));
    }

    /** What a header calls this column. */
    public String label() {
        return heading == null ? name : heading;
    }

    /** The name for messages. A name from a file's header may be a field value, so its position stands in for it. */
    public Message displayName() {
        return headerPosition == null ? Message.from(name) : Message.sensitive(name, "#" + headerPosition);
    }

    /** Makes the decoder for this column's type and pattern, without its rules. */
    public ValueDecoder decoder() {
        return decoder(ReadingRules.CURRENT);
    }

    public ValueDecoder decoder(ReadingRules rules) {
        return typeDecoder(type, pattern, baseYear, rules);
    }

    /** Whether the field is packed or binary, so that no charset applies to it. */
    public boolean isBytes() {
        return storage != null && storage.isBytes();
    }

    /** The spellings of NULL that apply. The format's are text, so they do not apply to bytes. */
    public List<String> nullsIn(Format format) {
        return nulls != null ? nulls : isBytes() ? List.of() : format.nulls();
    }

    /** Null for a column without {@code storage}. */
    public @Nullable StoredForm storedForm(Format format) {
        return storage == null ? null : new StoredForm(storage, type.scale(), width, format.encoding());
    }

    /** How many digits a stored number is filled up to with zeros, which only a date needs. */
    public int storedDigits() {
        return type.isNumeric() ? 1 : pattern == null ? DATE_DIGITS : pattern.length();
    }

    /** The form in which headings are compared: without case and outer spaces. */
    public static String fold(String heading) {
        return heading.strip().toLowerCase(Locale.ROOT);
    }

    /** Quotes a column's name or heading for a message, and hides it as {@link #displayName} does. */
    public static Message quoted(String text, @Nullable Integer headerPosition) {
        String quoted = Wording.quoted(text);
        return headerPosition == null ? Message.from(quoted) : Message.sensitive(quoted, "#" + headerPosition);
    }

    private static void checkName(String name, @Nullable Integer position) {
        if (name.isBlank()) {
            throw new LayoutException("name", Message.of("validator.layout.name-missing"));
        }
        if (!name.equals(name.strip()) || name.chars().anyMatch(Character::isISOControl)) {
            throw new LayoutException("name", Message.of("validator.layout.name-characters", quoted(name, position)));
        }
        if (RESERVED.contains(name)) {
            throw new LayoutException("name", Message.of("validator.layout.name-reserved", quoted(name, position)));
        }
        if (name.getBytes(UTF_8).length > MAX_NAME_LENGTH) {
            throw new LayoutException(
                    "name", Message.of("validator.layout.name-too-long", quoted(name, position), MAX_NAME_LENGTH));
        }
    }

    private static void checkMatch(@Nullable String match) {
        try {
            Pattern.compile(Objects.requireNonNullElse(match, ""));
        } catch (PatternSyntaxException e) {
            throw new LayoutException("match", Message.of("validator.layout.bad-match", e.getDescription()), e);
        }
    }

    private static void checkDates(@Nullable LocalDate since, @Nullable LocalDate until, boolean key) {
        if (since != null && until != null && until.isBefore(since)) {
            throw new LayoutException("until", Message.of("validator.layout.until-before-since"));
        }
        if (key && (since != null || until != null)) {
            throw new LayoutException("key", Message.of("validator.layout.dated-key"));
        }
    }

    private static void checkBaseYear(@Nullable String pattern, @Nullable Integer baseYear) {
        if (baseYear != null && (pattern == null || !PatternDecoder.hasTwoDigitYear(pattern))) {
            throw new LayoutException("base-year", Message.of("validator.layout.base-year-unused"));
        }
        if (baseYear != null && (baseYear < 1000 || baseYear > 9900)) {
            throw new LayoutException("base-year", Message.of("validator.layout.base-year-range"));
        }
    }

    private static void checkStorage(Storage storage, ColumnType type, @Nullable String pattern, boolean translates) {
        boolean isDateInDigits =
                type.kind() == ColumnType.Kind.DATE && (pattern == null || pattern.matches("(yy|MM(?!M)|dd|DDD)+"));
        if (!type.isNumeric() && !isDateInDigits) {
            throw new LayoutException("storage", Message.of("validator.layout.storage-type", storage));
        }
        if (translates) {
            throw new LayoutException("translate", Message.of("validator.layout.not-with-storage", storage));
        }
    }

    private static void checkBytes(
            Storage storage,
            ColumnType type,
            @Nullable Integer width,
            @Nullable String match,
            @Nullable List<String> nulls) {
        if (!storage.isBytes()) {
            return;
        }
        int widest = storage == Storage.BINARY ? Long.BYTES : MAX_PACKED_WIDTH;
        if (width == null || width > widest) {
            throw new LayoutException("storage", Message.of("validator.layout.storage-width", storage, widest));
        }
        if (match != null) {
            throw new LayoutException("match", Message.of("validator.layout.not-with-storage", storage));
        }
        StoredForm form = new StoredForm(storage, type.scale(), width, UTF_8);
        for (String spelling : Objects.requireNonNullElse(nulls, List.<String>of())) {
            if (form.fieldsFor(spelling).isEmpty()) {
                throw new LayoutException(
                        "nulls", Message.of("validator.layout.storage-nulls", Wording.quoted(spelling), storage));
            }
        }
    }

    private static void checkTranslation(Translation translation, ValueDecoder decoder) {
        if (translation.entries().isEmpty()) {
            throw new LayoutException("translate", Message.of("validator.layout.translation-empty"));
        }
        translation.entries().forEach((code, result) -> {
            if (result.indexOf(0) >= 0 || (!result.isEmpty() && !decoder.accepts(result))) {
                Message shown = Message.from(Wording.quoted(result));
                Message reason =
                        result.indexOf(0) >= 0 ? Message.of("validator.write.nul") : decoder.explain(result, shown);
                throw new LayoutException(
                        "translate", Message.of("validator.layout.translation-result", Wording.quoted(code), reason));
            }
        });
    }

    private static ValueDecoder typeDecoder(
            ColumnType type, @Nullable String pattern, @Nullable Integer baseYear, ReadingRules rules) {
        if (pattern == null) {
            return type.decoder(rules);
        }
        boolean withOffset = type.kind() == ColumnType.Kind.TIMESTAMPTZ;
        boolean withTime = withOffset || type.kind() == ColumnType.Kind.TIMESTAMP;
        if (!withTime && type.kind() != ColumnType.Kind.DATE) {
            throw new LayoutException("pattern", Message.of("validator.layout.pattern-type", type));
        }
        if (baseYear == null && PatternDecoder.hasTwoDigitYear(pattern)) {
            throw new LayoutException("pattern", Message.of("validator.layout.base-year-missing"));
        }
        try {
            return new PatternDecoder(
                    pattern,
                    baseYear == null ? EXAMPLE_YEAR : baseYear,
                    withTime,
                    withOffset,
                    rules.takesMoreSpellings());
        } catch (IllegalArgumentException e) {
            throw new LayoutException(
                    "pattern", Message.of("validator.layout.bad-pattern", Wording.quoted(pattern), e), e);
        }
    }
}
