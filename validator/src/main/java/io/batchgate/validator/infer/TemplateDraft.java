package io.batchgate.validator.infer;

import io.batchgate.validator.RawRecord;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.NumberStyle;
import io.batchgate.validator.value.NumberDecoder;
import io.batchgate.validator.value.StyledNumberDecoder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Drafts the one template that fits the header records, or the trailer records, of all samples. */
final class TemplateDraft {
    private static final String ANYTHING = "*";
    private static final Pattern FIGURE = Pattern.compile("(?s)(\\D*?)([-+]?\\d(?:[-/.,'\\d]*\\d)?)(\\D*)");
    private static final List<String> DATE_PATTERNS = List.of(
            "yyyyMMdd", "yyyy-MM-dd", "yyyy/MM/dd", "yyyy.MM.dd", "dd/MM/yyyy", "MM/dd/yyyy", "dd.MM.yyyy", "yyMMdd");
    private static final int LONGEST = 4096;

    private final Format format;

    /** For each word of the record, what it could be in all samples so far, the likeliest first. */
    private final List<Set<String>> words = new ArrayList<>();

    private boolean endsOpen;
    private boolean hasNumber;

    /**
     * What a sample's header or trailer record could state.
     *
     * @param figures by placeholder, the likeliest first
     */
    record Facts(SampleFile sample, Map<String, BigDecimal> figures) {}

    TemplateDraft(Format format) {
        this.format = format;
    }

    void add(RawRecord record, Facts facts) {
        List<Set<String>> found = new ArrayList<>();
        String text = StringUtils.left(record.text(), LONGEST);
        String quoted = "\"[^\"]*+\"";
        String gap = Pattern.quote(format.delimiter()) + (record.width() == 1 ? "| ++" : "");
        Matcher word = Pattern.compile("(?s)(" + gap + ")|" + quoted + "|(?:(?!" + gap + ").)++")
                .matcher(text);
        boolean marked = false;
        while (word.find()) {
            boolean isGap = word.group(1) != null;
            found.add(isGap ? new LinkedHashSet<>(List.of(word.group())) : readings(word.group(), !marked, facts));
            marked |= !isGap;
        }
        if (words.isEmpty()) {
            words.addAll(found);
        }
        endsOpen |= found.size() != words.size() || text.length() == LONGEST;
        words.subList(Math.min(found.size(), words.size()), words.size()).clear();
        for (int at = 0; at < words.size(); at++) {
            words.get(at).retainAll(found.get(at));
        }
    }

    private Set<String> readings(String word, boolean isMark, Facts facts) {
        Set<String> readings = new LinkedHashSet<>();
        Matcher figure = FIGURE.matcher(word);
        boolean hasDigit = word.chars().anyMatch(Character::isDigit);
        if (StringUtils.strip(word, "\" ").equals(facts.sample().source())) {
            readings.add(word.replace(StringUtils.strip(word, "\" "), "{source}"));
        }
        if (isMark && word.matches("\"?(0+|01|9+)\"?")) {
            readings.add(word);
            return readings;
        }
        if (figure.matches()) {
            for (String placeholder : placeholders(figure.group(2), facts)) {
                readings.add(literal(figure.group(1)) + placeholder + literal(figure.group(3)));
            }
        }
        hasNumber |= hasDigit && readings.isEmpty();
        if (isMark) {
            // Fixed-width records, whose fields follow each other directly, keep only their mark.
            readings.add(literal(word.replaceFirst("(?s)\\d.*", "")) + (hasDigit ? ANYTHING : ""));
        }
        return readings;
    }

    private List<String> placeholders(String text, Facts facts) {
        List<String> found = new ArrayList<>();
        LocalDate date = facts.sample().date();
        for (String pattern : DATE_PATTERNS) {
            if (date != null
                    && date.format(DateTimeFormatter.ofPattern(pattern, Locale.ROOT))
                            .equals(text)) {
                found.add(pattern.equals("yyyyMMdd") ? "{date}" : "{date:" + pattern + "}");
            }
        }
        // On 3 March, nothing shows the order of day and month.
        found.removeIf(each -> each.endsWith("/yyyy}") && date != null && date.getDayOfMonth() == date.getMonthValue());
        BigDecimal number = number(text, format.numbers());
        facts.figures().forEach((placeholder, value) -> {
            boolean spelled = placeholder.startsWith("{sum.") || StringUtils.isNumeric(text);
            if (number != null && spelled && number.compareTo(value) == 0) {
                found.add(placeholder);
            }
        });
        return found;
    }

    /** Null if the text is no number in this style. */
    static @Nullable BigDecimal number(String text, NumberStyle style) {
        String plain = new StyledNumberDecoder(NumberProfile.ANY, style.decimalMark(), style.grouping())
                .normalized(text.strip());
        return plain == null || plain.isEmpty() ? null : NumberDecoder.exact(plain);
    }

    private static String literal(String text) {
        return text.replaceAll("[*{}\\\\]", "\\\\$0");
    }

    String template() {
        String template = words.stream()
                .map(readings -> readings.stream().findFirst().orElse(ANYTHING))
                .collect(Collectors.joining());
        return (template + (endsOpen ? ANYTHING : "")).replaceAll("(?<!\\\\)\\*( *+\\*)+", ANYTHING);
    }

    /** Whether the record has a value besides its mark that no placeholder stands for. */
    boolean hasUnexplainedValue() {
        return words.stream().anyMatch(Set::isEmpty);
    }

    /** Whether the record has a number that the template does not check. */
    boolean leavesNumberOpen() {
        return hasNumber;
    }
}
