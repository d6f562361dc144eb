package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Closer;
import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.service.runtime.Gateway;
import io.batchgate.message.Language;
import io.batchgate.naming.FilePath;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.time.LocalDate;
import java.util.Map;

/** A training run: the short commands on a temporary home, so that Java can archive the classes that they load. */
public final class TrainingRun {
    private TrainingRun() {}

    public static void main(String[] unused) throws IOException {
        try (Closer closer = Closer.create()) {
            Home home = SampleHome.temporary(closer);
            SampleHome sample = new SampleHome(home);
            sample.writeSettings(0, 0, Language.ENGLISH);
            FilePath path = SampleHome.path("DEPOSIT-ACCOUNT", LocalDate.EPOCH);
            sample.write(path.fileName(), SampleHome.ACCOUNTS.getBytes(UTF_8));
            Gateway.start(new SettingsReader(home, Map.of()), Clock.systemUTC()).close();
            OutputStream nowhere = OutputStream.nullOutputStream();
            Map<String, String> environment =
                    Map.of("BATCHGATE_HOME", home.folder().toString());
            Terminal terminal = Terminal.of(InputStream.nullInputStream(), nowhere, nowhere, environment, false);
            String file = home.folder().resolve(path.fileName()).toString();
            Main.execute(terminal, "check", file);
            Main.execute(terminal, "check", file, "--rows", "--json");
            Main.execute(terminal, "status");
            Main.execute(terminal, "show", path.toString(), "--json");
        }
        System.exit(0);
    }
}
