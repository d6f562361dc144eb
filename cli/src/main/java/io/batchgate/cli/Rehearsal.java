package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.service.runtime.Gateway;
import io.batchgate.naming.FilePath;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.time.Clock;
import java.time.LocalDate;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** Runs the short commands once on a scratch home, so that Java can archive the classes that they load. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] unused) throws IOException {
        Home home = new Home(Files.createTempDirectory("batchgate"));
        try {
            SampleHome sample = new SampleHome(home);
            sample.writeSettings(0, 0);
            sample.writeFeed("deposit-account");
            FilePath path = SampleHome.path("DEPOSIT-ACCOUNT", LocalDate.EPOCH);
            sample.write(path.fileName(), SampleHome.ACCOUNTS.getBytes(UTF_8));
            Gateway.start(new SettingsReader(home, Map.of()), Clock.systemUTC()).close();
            PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
            Terminal terminal = new Terminal(
                    InputStream.nullInputStream(),
                    nowhere,
                    nowhere,
                    Map.of("BATCHGATE_HOME", home.folder().toString()),
                    Clock.systemUTC(),
                    false);
            String file = home.folder().resolve(path.fileName()).toString();
            Main.run(terminal, "check", file);
            Main.run(terminal, "check", file, "--rows", "--json");
            Main.run(terminal, "status");
            Main.run(terminal, "show", path.toString(), "--json");
        } finally {
            PathUtils.deleteDirectory(home.folder());
        }
        System.exit(0);
    }
}
