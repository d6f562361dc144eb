package io.batchgate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.testing.Run;
import io.batchgate.transfer.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive that {@code mvn package} builds, unpacked under a path with spaces and run through a link. */
class ArchiveIT {
    private static final String VERSION = System.getProperty("batchgate.version");
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    @TempDir
    private static Path folder;

    private static Path installed;
    private static Path link;

    @BeforeAll
    static void unpack() throws Exception {
        Path place = Files.createDirectory(folder.resolve("with spaces"));
        String archive = "target/batchgate-" + VERSION + ".tar.gz";
        Run.successfully("", List.of(Programs.require("tar").toString(), "-xzf", archive, "-C", place.toString()));
        installed = place.resolve("batchgate-" + VERSION);
        link = Files.createSymbolicLink(folder.resolve("batchgate"), installed.resolve("bin/batchgate"));
    }

    @Test
    void itHoldsTheManualAndOnlyTheJarsThatItRuns() throws IOException {
        assertThat(names(installed))
                .containsExactlyInAnyOrder(
                        "bin",
                        "lib",
                        "systemd",
                        "completion.bash",
                        "docs",
                        "README.md",
                        "README.zh-CN.md",
                        "CHANGELOG.md",
                        "LICENSE");
        assertThat(installed.resolve("systemd/batchgate.service")).isNotEmptyFile();
        assertThat(names(installed.resolve("docs"))).containsExactlyInAnyOrderElementsOf(names(Path.of("../docs")));
        assertThat(names(installed.resolve("lib")))
                .allMatch(name -> name.endsWith(".jar") && !name.matches(".*(junit|-tests).*"))
                .map(name -> name.replaceFirst("-\\d.*", ""))
                .containsOnlyOnce("cli", "gateway", "picocli");
    }

    @Test
    void itRunsTheDemoAndKeepsItsClassesForTheNextCommand() throws Exception {
        Path cache = folder.resolve("new cache");
        Run demo = batchgate(JAVA_HOME, cache, "demo");
        assertThat(demo.exitCode()).as(demo.output()).isZero();
        assertThat(demo.output()).contains("done", "rejected");

        assertThat(names(cache)).hasSize(1);
        Path classes = cache.resolve(names(cache).get(0));
        assertThat(classes).isNotEmptyFile();
        FileTime made = Files.getLastModifiedTime(classes);
        assertThat(batchgate(JAVA_HOME, cache, "--version").output()).endsWith("batchgate " + VERSION + "\n");
        assertThat(Files.getLastModifiedTime(classes)).isEqualTo(made);
    }

    @Test
    void itServesTheHomeThatInitWritesUntilSigterm() throws Exception {
        Path home = folder.resolve("served home");
        Path log = folder.resolve("serve.log");
        List<String> launch = List.of(
                "env",
                "JAVA_HOME=" + JAVA_HOME,
                "BATCHGATE_CACHE=" + folder.resolve("new cache"),
                "BATCHGATE_HOME=" + home,
                link.toString());
        Run.successfully("", Stream.concat(launch.stream(), Stream.of("init")).toList());
        Path settings = home.resolve("batchgate.yaml");
        Files.writeString(settings, Files.readString(settings).replaceAll("127.0.0.1:\\d+", "127.0.0.1:0"));
        Process serve = new ProcessBuilder(
                        Stream.concat(launch.stream(), Stream.of("serve")).toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> !serve.isAlive() || Files.readString(log).contains("batchgate ready"));
            assertThat(log).content().contains("batchgate ready", "console on");
            serve.destroy();
            assertThat(serve.waitFor(2, TimeUnit.MINUTES)).isTrue();
            // The systemd unit takes this code for a clean stop.
            assertThat(installed.resolve("systemd/batchgate.service"))
                    .content()
                    .contains("SuccessExitStatus=" + serve.exitValue() + "\n");
        } finally {
            serve.destroyForcibly();
        }
    }

    @ParameterizedTest
    @CsvSource({"-Xmx256m, '', Serial", "-XX:+UseG1GC, '', G1", "'', -XX:+UseG1GC, G1"})
    void itUsesTheSerialCollectorUnlessTheUserChoosesOne(String options, String toolOptions, String collector)
            throws Exception {
        Run version = Run.of(
                "",
                List.of(
                        "env",
                        "JAVA_HOME=" + JAVA_HOME,
                        "BATCHGATE_CACHE=" + folder.resolve("new cache"),
                        "JAVA_OPTS=-Xlog:gc:stderr " + options,
                        "JAVA_TOOL_OPTIONS=" + toolOptions,
                        link.toString(),
                        "--version"));
        assertThat(version.output()).contains("Using " + collector, "batchgate " + VERSION);
    }

    @Test
    void itLeavesAloneACacheThatOthersMayWrite() throws Exception {
        Path cache = Files.createDirectory(folder.resolve("open cache"));
        Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(batchgate(JAVA_HOME, cache, "--version").output()).endsWith("batchgate " + VERSION + "\n");
        assertThat(cache).isEmptyDirectory();
    }

    @Test
    void aRelativePathStartsInTheCurrentFolderEvenIfThatCannotBeRead() throws Exception {
        Path current = Files.createDirectory(folder.resolve("unreadable"));
        List<String> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            // Root reads any folder, unless it gives up that right.
            command.addAll(
                    List.of(Programs.require("setpriv").toString(), "--bounding-set=-dac_override,-dac_read_search"));
        }
        command.addAll(List.of("env", "JAVA_HOME=" + JAVA_HOME, "BATCHGATE_CACHE=" + folder.resolve("new cache")));
        command.addAll(
                List.of("sh", "-c", "cd \"$1\" && exec \"$0\" init --home gate", link.toString(), current.toString()));
        Files.setPosixFilePermissions(current, PosixFilePermissions.fromString("-wx------"));
        Run init = Run.of("", command);
        Files.setPosixFilePermissions(current, PosixFilePermissions.fromString("rwx------"));
        assertThat(init.output()).doesNotContain("find:");
        assertThat(current.resolve("gate/batchgate.yaml")).as(init.output()).exists();
    }

    @Test
    void itSaysWhenJavaIsMissingOrTooOld() throws Exception {
        Path old = folder.resolve("old java");
        Path cache = folder.resolve("unused cache");
        Run missing = batchgate(old, cache, "--version");
        assertThat(missing.exitCode()).isEqualTo(2);
        assertThat(missing.output()).contains("needs Java 17", "JAVA_HOME has no");

        Path java = Files.createDirectories(old.resolve("bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"11.0.2\" 2019-01-15' >&2\n");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        Run tooOld = batchgate(old, cache, "--version");
        assertThat(tooOld.exitCode()).isEqualTo(2);
        assertThat(tooOld.output()).contains("needs Java 17", "is version 11.0.2");
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        assertThat(complete("batchgate stat")).isEqualTo("status");
        assertThat(complete("batchgate status --js")).isEqualTo("--json");
    }

    private static String complete(String line) throws Exception {
        String script = """
                source "$0"
                COMP_LINE=$1 COMP_WORDS=($1)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_batchgate 2>/dev/null
                printf %s "${COMPREPLY[*]}"
                """;
        String completion = installed.resolve("completion.bash").toString();
        return Run.successfully("", List.of(Programs.require("bash").toString(), "-c", script, completion, line));
    }

    private static Run batchgate(Path javaHome, Path cache, String command) throws Exception {
        return Run.of(
                "", List.of("env", "JAVA_HOME=" + javaHome, "BATCHGATE_CACHE=" + cache, link.toString(), command));
    }

    private static List<String> names(Path parent) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }
}
