package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Closer;
import com.google.common.reflect.ClassPath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.batchgate.cli.demo.DemoClient;
import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.config.SshKeys;
import io.batchgate.gateway.service.queries.StatusQueries;
import io.batchgate.gateway.service.runtime.Gateway;
import io.batchgate.message.Language;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A training run: one file and the short commands on a temporary home, so that Java can archive the classes that they load. */
public final class TrainingRun {
    /** The driver's other packages need optional libraries. */
    private static final Pattern DATABASE_CLASSES = Pattern.compile("io\\.batchgate\\.(gateway\\.pipeline|loader)\\..*"
            + "|org\\.postgresql(\\.(copy|core|geometric|hostchooser|jdbc|util).*)?");

    private TrainingRun() {}

    public static void main(String[] unused) throws IOException, NameException, InterruptedException {
        try (Closer closer = Closer.create()) {
            Home home = SampleHome.temporary(closer);
            SampleHome sample = new SampleHome(home);
            sample.writeSettings(0, 0, Language.ENGLISH);
            FilePath path = SampleHome.path("DEPOSIT-ACCOUNT", LocalDate.EPOCH);
            sample.write(path.fileName(), SampleHome.ACCOUNTS.getBytes(UTF_8));
            send(new SettingsReader(home, Map.of()), path);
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
        loadDatabaseClasses();
        System.exit(0);
    }

    /** The run has no database server. A first load would otherwise read hundreds of classes from jars while its file arrives. */
    @CanIgnoreReturnValue
    static List<Class<?>> loadDatabaseClasses() throws IOException {
        return ClassPath.from(TrainingRun.class.getClassLoader()).getAllClasses().stream()
                .filter(each -> DATABASE_CLASSES.matcher(each.getPackageName()).matches())
                .<Class<?>>map(ClassPath.ClassInfo::load)
                .toList();
    }

    private static void send(SettingsReader settings, FilePath path)
            throws IOException, NameException, InterruptedException {
        // Making an RSA key would take seconds, and the gateway takes whatever key it finds.
        SshKeys.loginKey(Files.createDirectories(settings.ledger().hostKeys()).resolve("rsa"));
        byte[] data = SampleHome.ACCOUNTS.getBytes(UTF_8);
        try (Gateway gateway = Gateway.start(settings, Clock.systemUTC());
                DemoClient client = new DemoClient(settings, gateway.sftpPort())) {
            client.put(path.toString(), data);
            client.put(path + ".ok", DemoClient.controlFor(data));
            WaitCommand.awaitReceipt(new StatusQueries(settings, Clock.systemUTC()), path, Duration.ofSeconds(10));
        }
    }
}
