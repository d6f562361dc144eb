package io.batchgate.cli;

import static io.batchgate.message.Language.CHINESE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import io.batchgate.message.Translatable;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Compares the bundles of all modules with each other, and with the source that uses them. */
class MessageBundlesTest {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([0-9])(\\|[^}]*)?}");
    private static final Pattern CHINESE = Pattern.compile("\\p{IsHan}");
    private static final Pattern ENGLISH_PHRASE = Pattern.compile("[a-z]{2,} [a-z]{2,} [a-z]{2,}");

    /** Codes that a key, an option or a template names, or that take any number of arguments. Other tests hold them. */
    private static final Pattern DERIVED = Pattern.compile("(keys|usage|console|common\\.join)\\..*");

    private static final Map<Language, Map<String, String>> TEXTS = new EnumMap<>(Language.class);
    private static final List<Use> USES = new ArrayList<>();

    private record Use(String code, int arguments) {}

    @BeforeAll
    static void read() throws IOException {
        for (Language language : Language.values()) {
            Map<String, String> texts = new TreeMap<>();
            for (Path bundle : files("resources/io/batchgate/messages", "_" + language.locale() + ".properties")) {
                Properties properties = new Properties();
                try (Reader reader = Files.newBufferedReader(bundle)) {
                    properties.load(reader);
                }
                String name = bundle.getFileName().toString().replaceFirst("_.*", ".");
                assertThat(properties.stringPropertyNames()).allMatch(code -> code.startsWith(name));
                properties.stringPropertyNames().forEach(code -> texts.put(code, properties.getProperty(code)));
            }
            TEXTS.put(language, texts);
        }
        scanSource();
        for (JavaClass type : new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .importPackages("io.batchgate")) {
            if (type.isEnum() && type.isAssignableTo(Translatable.class) && !type.isAnonymousClass()) {
                Stream.of(type.reflect().getEnumConstants())
                        .map(constant -> (Message.Coded) Message.from(constant))
                        .forEach(name ->
                                USES.add(new Use(name.code(), name.arguments().size())));
            }
        }
    }

    @Test
    void everyMessageHasEveryLanguageWithTheSameArguments() {
        Map<String, String> english = TEXTS.get(Language.ENGLISH);
        for (Map<String, String> texts : TEXTS.values()) {
            assertThat(texts.keySet()).containsExactlyElementsOf(english.keySet());
            english.forEach((code, text) ->
                    assertThat(placeholders(texts.get(code))).as(code).isEqualTo(placeholders(text)));
        }
    }

    @Test
    void everyUseHasATextThatTakesItsArguments() {
        Map<String, String> english = TEXTS.get(Language.ENGLISH);
        assertThat(USES.size()).isGreaterThan(500);
        assertThat(USES)
                .filteredOn(use -> !english.containsKey(use.code())
                        || !placeholders(english.get(use.code()))
                                .equals(IntStream.range(0, use.arguments())
                                        .boxed()
                                        .collect(Collectors.toSet())))
                .isEmpty();
    }

    /** A code that a released ledger may hold keeps its text when the source no longer uses it; list such a code here. */
    @Test
    void everyTextIsUsed() {
        Set<String> used = USES.stream().map(Use::code).collect(Collectors.toSet());
        assertThat(TEXTS.get(Language.ENGLISH).keySet())
                .filteredOn(
                        code -> !used.contains(code) && !DERIVED.matcher(code).matches())
                .isEmpty();
    }

    @Test
    void noEnglishSentenceStandsInForAChineseOne() {
        assertThat(TEXTS.get(Language.CHINESE))
                .allSatisfy((code, text) -> assertThat(CHINESE.matcher(text).find()
                                || !ENGLISH_PHRASE.matcher(text).find())
                        .as(code)
                        .isTrue());
    }

    private static Set<Integer> placeholders(String text) {
        return PLACEHOLDER
                .matcher(text)
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .collect(Collectors.toSet());
    }

    private static void scanSource() throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, manager, null, null, null, manager.getJavaFileObjectsFromPaths(files("java", ".java")));
            new TreeScanner<Void, Void>() {
                @Override
                public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
                    List<? extends ExpressionTree> arguments = call.getArguments();
                    if (call.getMethodSelect().toString().equals("Message.of")) {
                        codes(arguments.get(0)).forEach(code -> USES.add(new Use(code, arguments.size() - 1)));
                    }
                    return super.visitMethodInvocation(call, null);
                }
            }.scan(task.parse(), null);
        }
    }

    private static Stream<String> codes(ExpressionTree code) {
        if (code instanceof ConditionalExpressionTree choice) {
            return Stream.concat(codes(choice.getTrueExpression()), codes(choice.getFalseExpression()));
        }
        assertThat(code)
                .as("a code is a literal, so that this test can find it")
                .isInstanceOf(LiteralTree.class);
        return Stream.of((String) ((LiteralTree) code).getValue());
    }

    private static List<Path> files(String folder, String ending) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> modules = Files.list(Path.of(".."))) {
            for (Path root : modules.map(module -> module.resolve("src/main/" + folder))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(root)) {
                    files.filter(file -> file.toString().endsWith(ending)).forEach(found::add);
                }
            }
        }
        return found;
    }
}
