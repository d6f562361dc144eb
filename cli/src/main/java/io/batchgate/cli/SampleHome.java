package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Closer;
import com.google.common.io.Resources;
import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SshKeys;
import io.batchgate.message.Language;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Folder;
import io.batchgate.naming.Frequency;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import org.apache.commons.io.file.PathUtils;

/** The settings, key and data that {@code init} and {@code demo} start from. It never overwrites a file. */
record SampleHome(Home home) {
    static final String SOURCE = "CBS";
    static final String FEED = "deposit-account";
    private static final String KEY = "keys/cbs";
    static final String ACCOUNTS = """
            6222020000000011|张伟|CNY|15200.50
            6222020000000029|李娜|CNY|980.00
            6222020000000037|Acme Trading Ltd|USD|1234567.89
            """;

    /** An empty home, which the closer deletes. */
    static Home temporary(Closer closer) throws IOException {
        Path folder = Files.createTempDirectory("batchgate-demo");
        closer.register(() -> PathUtils.deleteDirectory(folder));
        return new Home(folder);
    }

    static FilePath path(String description, LocalDate date) {
        return new FilePath(new Folder(SOURCE, date, "EDW"), description, Extent.ALL, Frequency.D, 0);
    }

    /** Writes the settings and the first feed. Port 0 is any free port. */
    void writeSettings(int sftpPort, int consolePort, Language language) throws IOException {
        writeFeed(FEED);
        Files.createDirectories(home.folder().resolve("keys"));
        write(
                "batchgate.yaml",
                resource("batchgate.yaml")
                        .replace("@LANGUAGE@", language.toString())
                        .replace("@SFTP_PORT@", Integer.toString(sftpPort))
                        .replace("@CONSOLE_PORT@", Integer.toString(consolePort))
                        .replace("@KEY@", SshKeys.loginKey(home.folder().resolve(KEY)))
                        .getBytes(UTF_8));
    }

    void writeFeed(String id) throws IOException {
        write("feeds/" + id + ".yaml", resource(id + ".yaml").getBytes(UTF_8));
    }

    void write(String name, byte[] content) throws IOException {
        Path file = home.folder().resolve(name);
        Files.createDirectories(file.getParent());
        Files.write(file, content, StandardOpenOption.CREATE_NEW);
    }

    /** The start of an {@code sftp} command that logs in as the sample's source, from any folder. */
    String sftpCommand(int port) {
        return "sftp -P " + port + " -i " + shellWord(home.folder().resolve(KEY).toString())
                + " -o StrictHostKeyChecking=accept-new -o "
                + shellWord("UserKnownHostsFile="
                        + sftpWord(home.folder().resolve("keys/known_hosts").toString()));
    }

    static String shellWord(String text) {
        return text.matches("[\\w./=:@-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    static String sftpWord(String text) {
        return text.matches("[\\w./-]+") ? text : '"' + text + '"';
    }

    private static String resource(String name) throws IOException {
        return Resources.toString(Resources.getResource(SampleHome.class, "sample/" + name), UTF_8);
    }
}
