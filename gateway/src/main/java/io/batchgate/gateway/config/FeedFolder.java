package io.batchgate.gateway.config;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files in {@code feeds/}, and how they extend each other. */
final class FeedFolder {
    private static final Pattern YAML_FILE = Pattern.compile("([^.].*)\\.(?i:ya?ml)");

    private final Home home;
    private final Environment environment;
    private final Map<String, Path> files;
    private final Map<String, YamlNode.Keys> resolved = new HashMap<>();

    FeedFolder(Home home, Environment environment) {
        this.home = home;
        this.environment = environment;
        this.files = yamlFiles(home.feeds());
    }

    /** A folder's YAML files by their names without the ending. A missing folder is an empty one. */
    static Map<String, Path> yamlFiles(Path folder) {
        Map<String, Path> files = new TreeMap<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path file : entries) {
                Matcher name = YAML_FILE.matcher(file.getFileName().toString());
                if (name.matches() && files.put(name.group(1), file) != null) {
                    throw new SettingsException(folder + ": two files are called " + name.group(1) + "; remove one");
                }
            }
            return files;
        } catch (NoSuchFileException e) {
            return files;
        } catch (IOException e) {
            throw new SettingsException(folder + ": the folder cannot be read: " + e);
        }
    }

    /** The feeds' ids. A file whose name starts with an underscore only holds defaults. */
    List<String> ids() {
        return files.keySet().stream().filter(id -> !id.startsWith("_")).toList();
    }

    /** A feed's settings, laid over those that it extends. */
    Section section(String id) {
        return new Section(resolve(id, List.of()), environment);
    }

    private YamlNode.Keys resolve(String id, List<String> extenders) {
        YamlNode.Keys keys = resolved.get(id);
        if (keys != null) {
            return keys;
        }
        Path file = requireNonNull(files.get(id));
        keys = Yaml.read(file, home.folder().relativize(file).toString());
        Section own = new Section(keys, environment);
        Optional<String> base = own.optional("extends", Values.oneOf("feed file", files.keySet()));
        if (base.isPresent()) {
            List<String> chain =
                    Stream.concat(extenders.stream(), Stream.of(id)).toList();
            if (chain.contains(base.get())) {
                throw own.fault("extends", "extends: " + String.join(", ", chain) + " extend each other in a circle");
            }
            keys = keys.over(resolve(base.get(), chain));
        }
        resolved.put(id, keys);
        return keys;
    }
}
