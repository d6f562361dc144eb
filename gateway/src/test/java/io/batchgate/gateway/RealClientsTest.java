package io.batchgate.gateway;

import static io.batchgate.gateway.ledger.model.Receipt.State.DONE;
import static io.batchgate.gateway.testing.Samples.FETCHED;
import static io.batchgate.gateway.testing.Samples.FOLDER;
import static io.batchgate.gateway.testing.Samples.PATH;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.Samples;
import io.batchgate.transfer.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The clients that source systems use, each with its own habits. */
class RealClientsTest extends GatewayTest {
    private static final String DATA = Samples.records(100_000);

    private Path outbox;
    private Path file;

    @BeforeEach
    void startWithAnOutbox() throws IOException {
        start(FETCHED);
        outbox = folder.resolve("outbox");
        file = outbox.resolve(PATH);
        Files.createDirectories(file.getParent());
        Files.writeString(file, DATA);
        Files.writeString(Path.of(file + ".ok"), Samples.controlFor(DATA));
    }

    @Test
    void sftpShowsWhyANameIsRefused() throws Exception {
        Run run = Run.of("put " + file + " /" + PATH.toLowerCase(Locale.ROOT), sftp("CBS"));
        assertThat(run.exitCode()).isNotZero();
        assertThat(run.output()).contains("bad-name", "would be accepted: /" + PATH);
    }

    @Test
    void sftpResumesAndFetches() throws Exception {
        source.put(PATH, DATA.substring(0, 1000));
        Run.successfully("reput -f %1$s /%2$s\nput -p %1$s.ok /%2$s.ok".formatted(file, PATH), sftp("CBS"));
        expectData();
        Run.successfully("get /" + PATH + " " + folder.resolve("fetched"), sftp("EDW"));
        assertThat(folder.resolve("fetched")).hasBinaryContent(DATA.getBytes(UTF_8));
    }

    @Test
    void scpReplacesALongerFile() throws Exception {
        source.drop(PATH, DATA + "x|1\n");
        home.expect(PATH, DONE);
        Run.successfully(
                "",
                openSsh("scp", "CBS", "-s", "-P", port(), file.toString(), file + ".ok", "CBS@127.0.0.1:/" + FOLDER));
        expectData();
    }

    @Test
    void lftpMirrorsATree() throws Exception {
        source.put(PATH, "to be replaced");
        String script = "set net:max-retries 1; set xfer:use-temp-file yes; set sftp:connect-program '%s';"
                + " open -u CBS, sftp://127.0.0.1:%s; mirror -R %s /";
        String ssh = String.join(" ", openSsh("ssh", "CBS", "-a", "-x"));
        Run.successfully("", List.of(Programs.require("lftp").toString(), "-c", script.formatted(ssh, port(), outbox)));
        expectData();
    }

    @Test
    void rcloneCopiesOnceAndThenFindsNothingToDo() throws Exception {
        source.put(PATH, "to be replaced");
        List<String> copy = List.of(
                Programs.require("rclone").toString(),
                "--config=",
                "--retries=1",
                "-v",
                "copy",
                outbox.toString(),
                ":sftp,host=127.0.0.1,port=" + port() + ",user=CBS,key_file=" + home.key("CBS") + ":/");
        assertThat(Run.successfully("", copy)).contains("Copied");
        expectData();
        assertThat(Run.successfully("", copy)).doesNotContain("Copied");
    }

    @Test
    void paramikoPutsAndConfirms() throws Exception {
        source.put(PATH, "to be replaced");
        String script = """
                import sys, paramiko
                port, key, local, remote = sys.argv[1:]
                transport = paramiko.Transport(("127.0.0.1", int(port)))
                transport.connect(username="CBS", pkey=paramiko.Ed25519Key(filename=key))
                sftp = paramiko.SFTPClient.from_transport(transport)
                sftp.put(local, remote)
                sftp.put(local + ".ok", remote + ".ok")
                """;
        Run.successfully(
                script,
                List.of(pythonWithParamiko(), "-", port(), home.key("CBS").toString(), file.toString(), PATH));
        expectData();
    }

    private void expectData() {
        assertThat(home.expect(PATH, DONE).sha256()).isEqualTo(Samples.sha256(DATA));
    }

    private static String pythonWithParamiko() throws IOException, InterruptedException {
        for (String python :
                List.of("/usr/bin/python3", Programs.require("python3").toString())) {
            if (Files.exists(Path.of(python))
                    && Run.of("", List.of(python, "-c", "import paramiko")).exitCode() == 0) {
                return python;
            }
        }
        return Programs.require("python3-paramiko").toString();
    }

    private String port() {
        return Integer.toString(gateway.port());
    }

    private List<String> sftp(String system) {
        return openSsh("sftp", system, "-b", "-", "-P", port(), system + "@127.0.0.1");
    }

    private List<String> openSsh(String program, String system, String... words) {
        List<String> command = new ArrayList<>(List.of(Programs.require(program).toString(), "-F", "/dev/null"));
        Stream.of("StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null", "IdentitiesOnly=yes", "BatchMode=yes")
                .forEach(option -> command.add("-o" + option));
        command.addAll(List.of("-i", home.key(system).toString()));
        command.addAll(List.of(words));
        return command;
    }
}
