package io.batchgate.gateway.config;

import io.batchgate.gateway.config.YamlNode.Position;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Reads one YAML document into {@link YamlNode}s. */
final class Yaml {
    private static final LoadSettings UNTYPED =
            LoadSettings.builder().setSchema(new FailsafeSchema()).build();

    private static final Pattern LOOKALIKE =
            Pattern.compile("(?m)^[ -]*([\\w-]+(:[\\u00a0\\u3000]|\\uff1a)|[\\u00a0\\u3000])");

    private final String label;

    private Yaml(String label) {
        this.label = label;
    }

    /** Reads a file, which faults will call {@code label}. */
    static YamlNode.Keys read(Path file, String label) {
        try (Reader reader = new YamlUnicodeReader(Files.newInputStream(file))) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return parse(text.toString(), label);
        } catch (CharacterCodingException e) {
            throw new SettingsException(label + ": the file's encoding is not UTF-8; save it as UTF-8");
        } catch (IOException e) {
            throw new SettingsException(label + ": the file cannot be read: " + e);
        }
    }

    static YamlNode.Keys parse(String text, String label) {
        Position top = new Position(label, 1);
        YamlNode document;
        try {
            document = new Compose(UNTYPED)
                    .composeString(text)
                    .map(new Yaml(label)::convert)
                    .orElse(new YamlNode.Absent(top));
        } catch (MarkedYamlEngineException e) {
            // The library's own message quotes the line, which may hold a password.
            String context = e.getContextMark()
                    .map(mark -> " (" + e.getContext() + " from line " + (mark.getLine() + 1) + ")")
                    .orElse("");
            throw position(label, e.getProblemMark())
                    .fault("this is not YAML: " + e.getProblem() + context + ". " + advice(text));
        } catch (ReaderException e) {
            throw new SettingsException(String.format(
                    Locale.ROOT,
                    "%s: YAML does not allow the character U+%04X; inside double quotes, write \\u%04X",
                    label,
                    e.getCodePoint(),
                    e.getCodePoint()));
        } catch (YamlEngineException e) {
            throw new SettingsException(label + ": this is not YAML: " + e.getMessage());
        }
        if (document instanceof YamlNode.Keys keys) {
            return keys;
        }
        if (document instanceof YamlNode.Absent) {
            return new YamlNode.Keys(top, Map.of());
        }
        throw document.position().fault("expected lines of 'key: value'. " + advice(text));
    }

    private static String advice(String text) {
        Matcher lookalike = LOOKALIKE.matcher(text);
        if (!lookalike.find()) {
            return "Indent with spaces, and put quotes around a value with punctuation";
        }
        return "Line " + text.substring(0, lookalike.end()).lines().count()
                + " has a no-break or full-width character where YAML needs a plain space or colon";
    }

    private YamlNode convert(Node node) {
        Position position = position(label, node.getStartMark());
        if (node.isRecursive()) {
            throw position.fault("an alias stands inside its own anchor");
        }
        if (node instanceof ScalarNode scalar) {
            return scalar.isPlain() && scalar.getValue().isEmpty()
                    ? new YamlNode.Absent(position)
                    : new YamlNode.Text(position, scalar.getValue());
        }
        if (node instanceof SequenceNode sequence) {
            return new YamlNode.Items(
                    position, sequence.getValue().stream().map(this::convert).toList());
        }
        Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : ((MappingNode) node).getValue()) {
            if (!(convert(tuple.getKeyNode()) instanceof YamlNode.Text key)) {
                throw position.fault("a key must be plain text");
            }
            YamlNode.Entry earlier =
                    entries.put(key.text(), new YamlNode.Entry(key.position(), convert(tuple.getValueNode())));
            if (earlier != null) {
                throw key.position()
                        .fault("'" + key.text() + "' is already set on line "
                                + earlier.keyPosition().line());
            }
        }
        return new YamlNode.Keys(position, entries);
    }

    private static Position position(String label, Optional<Mark> mark) {
        return new Position(label, mark.map(found -> found.getLine() + 1).orElse(1));
    }
}
