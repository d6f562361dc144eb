package io.batchgate.validator.control;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.Message;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.value.NumberDecoder;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one control file. What it does not understand is an error, so that no statement goes unchecked. */
final class ControlParser {
    private static final String HEX = "(?<hex>\\p{XDigit}{32,}+)";
    private static final Pattern DIGEST = Pattern.compile("\\p{XDigit}{32}|\\p{XDigit}{64}");
    private static final Pattern DIGEST_FIRST = Pattern.compile("\\\\?" + HEX + "(?:\\s++\\*?(?<name>.+))?");
    private static final Pattern DIGEST_LAST =
            Pattern.compile("\\\\?(?<label>[\\w/-]*+) ?\\((?<name>.*)\\) ?= ?" + HEX);
    private static final Pattern CERTUTIL_LABEL =
            Pattern.compile("(?<![\\w.\\\\/-])(MD\\d|SHA\\d+|SM3)(?![\\w.\\\\/])");
    private static final Pattern NOT_OF_A_NAME = Pattern.compile("[^\\w.-]+");
    private static final Pattern KEY_VALUE = Pattern.compile("([^=|,$/\\\\]++)=(.*)");
    private static final Pattern FIELD_SEPARATOR = Pattern.compile("\\s*+[|,$]\\s*+|\\s++");
    private static final Pattern COUNT = Pattern.compile("0*\\d{1,18}");
    private static final Pattern BYTE_ORDER_MARK = Pattern.compile("^\uFEFF");
    private static final Pattern END_OF_FILE_MARK = Pattern.compile("\\x1A\\z");
    private static final Pattern NUMBER_LIKE = Pattern.compile("[+-]?[\\d.]++");

    private final ControlSyntax syntax;
    private final Predicate<String> isDataFile;
    private final Map<DigestAlgorithm, String> digests = new EnumMap<>(DigestAlgorithm.class);
    private final Map<String, BigDecimal> sums = new HashMap<>();
    private final Set<String> keys = new HashSet<>();
    private @Nullable Long bytes;
    private @Nullable Long rows;

    ControlParser(ControlSyntax syntax, Predicate<String> isDataFile) {
        this.syntax = syntax;
        this.isDataFile = isDataFile;
    }

    /** Reads a line for each file, and gives the statements by the file's name. */
    static Map<String, ControlStatement> parseList(byte[] content, ControlSyntax syntax) throws BadControlException {
        Map<String, ControlStatement> statements = new LinkedHashMap<>();
        for (String line : lines(content)) {
            List<String> names = new ArrayList<>();
            ControlStatement statement = new ControlParser(syntax, names::add).parse(List.of(line));
            if (names.isEmpty() || statements.put(names.get(0), statement) != null) {
                throw new BadControlException(Message.of("validator.control.not-a-part", Wording.sensitive(line)));
            }
        }
        if (statements.isEmpty()) {
            throw new BadControlException(Message.of("validator.control.no-parts"));
        }
        return statements;
    }

    ControlStatement parse(byte[] content) throws BadControlException {
        return parse(lines(content));
    }

    private static List<String> lines(byte[] content) {
        return text(content)
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }

    private ControlStatement parse(List<String> lines) throws BadControlException {
        if (lines.size() == 3 && lines.get(2).regionMatches(true, 0, "CertUtil", 0, "CertUtil".length())) {
            readCertutil(lines.get(0), lines.get(1).replace(" ", ""));
        } else {
            for (String line : lines) {
                readLine(line, lines.size() == 1);
            }
        }
        return new ControlStatement(bytes, rows, digests, sums);
    }

    /** Text in a Windows code page comes out garbled, but for the ASCII that matters. */
    private static String text(byte[] content) {
        // The UTF-16 decoder reads the byte order mark and drops it. The UTF-8 decoder keeps it.
        String bytes = new String(content, ISO_8859_1);
        String text = bytes.startsWith("\u00ff\u00fe") || bytes.startsWith("\u00fe\u00ff")
                ? new String(content, UTF_16)
                : BYTE_ORDER_MARK.matcher(new String(content, UTF_8)).replaceFirst("");
        return END_OF_FILE_MARK.matcher(text).replaceFirst("");
    }

    private void readLine(String line, boolean alone) throws BadControlException {
        Matcher digestFirst = DIGEST_FIRST.matcher(line);
        Matcher digestLast = DIGEST_LAST.matcher(line);
        Matcher pair = KEY_VALUE.matcher(line);
        if (digestFirst.matches()) {
            checkName(Objects.requireNonNullElse(digestFirst.group("name"), "-"));
            addDigest("", digestFirst.group("hex"));
        } else if (digestLast.matches()) {
            checkName(digestLast.group("name").equals("stdin") ? "-" : digestLast.group("name"));
            addDigest(digestLast.group("label"), digestLast.group("hex"));
        } else if (pair.matches()) {
            readPair(
                    pair.group(1).strip().toLowerCase(Locale.ROOT),
                    pair.group(2).strip());
        } else if (alone) {
            readFields(line);
        } else {
            throw fitsNoLayout(line);
        }
    }

    /** Its first line is a sentence in the language of Windows, with the algorithm and the name somewhere in it. */
    private void readCertutil(String sentence, String hex) throws BadControlException {
        if (NOT_OF_A_NAME.splitAsStream(sentence).noneMatch(isDataFile)) {
            throw namesAnotherFile(sentence);
        }
        Matcher label = CERTUTIL_LABEL.matcher(sentence);
        addDigest(label.find() ? label.group(1) : "", hex);
    }

    private void readPair(String key, String value) throws BadControlException {
        if (!keys.add(key)) {
            throw new BadControlException(Message.of("validator.control.repeated-key", Wording.sensitive(key)));
        }
        switch (key) {
            case "bytes" -> bytes = count(key, value);
            case "rows" -> rows = count(key, value);
            // It is in what a gateway hands to a target, which may be another gateway.
            case "version" -> count(key, value);
            case "md5", "sha256", "sm3" -> addDigest(key, value);
            default -> readSum(key, value);
        }
    }

    private void readSum(String key, String value) throws BadControlException {
        if (!key.startsWith("sum.") || key.equals("sum.")) {
            throw new BadControlException(Message.of("validator.control.unknown-key", Wording.sensitive(key)));
        }
        BigDecimal sum = NumberDecoder.exact(value);
        if (sum == null) {
            throw new BadControlException(
                    Message.of("validator.control.bad-sum", Wording.sensitive(value), Wording.sensitive(key)));
        }
        sums.put(key.substring("sum.".length()), sum);
    }

    private void readFields(String line) throws BadControlException {
        Deque<String> values =
                new ArrayDeque<>(FIELD_SEPARATOR.splitAsStream(line).toList());
        List<ControlSyntax.Field> fields = syntax.fields();
        boolean rowsOptional =
                fields.get(fields.size() - 1) == ControlSyntax.Field.ROWS && fields.contains(ControlSyntax.Field.BYTES);
        if (values.size() < fields.size() - (rowsOptional ? 1 : 0)) {
            throw fitsNoLayout(line);
        }
        String name = "-";
        for (ControlSyntax.Field field : fields) {
            if (field == ControlSyntax.Field.ROWS && rowsOptional && !isMeantAsCount(values.peek())) {
                break;
            }
            String value = values.remove();
            if (field == ControlSyntax.Field.NAME) {
                name = value;
            } else if (!COUNT.matcher(value).matches()) {
                throw fitsNoLayout(line);
            } else if (field == ControlSyntax.Field.BYTES) {
                bytes = Long.valueOf(value);
            } else {
                rows = Long.valueOf(value);
            }
        }
        checkName(name);
        for (String value : values) {
            if (DIGEST.matcher(value).matches()) {
                addDigest("", value);
            }
        }
    }

    private static boolean isMeantAsCount(@Nullable String value) {
        return value != null
                && NUMBER_LIKE.matcher(value).matches()
                && !DIGEST.matcher(value).matches();
    }

    private void addDigest(String label, String hex) throws BadControlException {
        DigestAlgorithm algorithm = switch (label.toUpperCase(Locale.ROOT)) {
            case "" -> byLength(hex);
            case "MD5" -> DigestAlgorithm.MD5;
            case "SHA256", "SHA-256", "SHA2-256" -> DigestAlgorithm.SHA256;
            case "SM3" -> DigestAlgorithm.SM3;
            default ->
                throw new BadControlException(
                        Message.of("validator.control.unknown-algorithm", Wording.sensitive(label)));
        };
        if (hex.length() != algorithm.hexDigits() || !DIGEST.matcher(hex).matches()) {
            throw new BadControlException(Message.of("validator.control.bad-digest", Wording.sensitive(hex)));
        }
        String earlier = digests.put(algorithm, hex.toLowerCase(Locale.ROOT));
        if (earlier != null && !earlier.equalsIgnoreCase(hex)) {
            throw new BadControlException(Message.of("validator.control.conflicting-digests", algorithm.label()));
        }
    }

    private DigestAlgorithm byLength(String hex) {
        if (hex.length() == DigestAlgorithm.MD5.hexDigits()) {
            return DigestAlgorithm.MD5;
        }
        return syntax.suffix().equalsIgnoreCase(".sm3") ? DigestAlgorithm.SM3 : DigestAlgorithm.SHA256;
    }

    private void checkName(String path) throws BadControlException {
        String name = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
        if (!path.equals("-") && !isDataFile.test(name)) {
            throw namesAnotherFile(name);
        }
    }

    private static long count(String key, String value) throws BadControlException {
        if (!COUNT.matcher(value).matches()) {
            throw new BadControlException(Message.of("validator.control.bad-count", Wording.sensitive(value), key));
        }
        return Long.parseLong(value);
    }

    private static BadControlException namesAnotherFile(String name) {
        return new BadControlException(Message.of("validator.control.other-file", Wording.sensitive(name)));
    }

    private BadControlException fitsNoLayout(String line) {
        String fields = syntax.fields().stream()
                .map(field -> field.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
        return new BadControlException(Message.of("validator.control.unknown-layout", Wording.sensitive(line), fields));
    }
}
