package io.batchgate.cli;

import com.google.common.io.Closer;
import io.batchgate.gateway.operations.Operations;
import io.batchgate.gateway.settings.Home;
import io.batchgate.gateway.settings.SettingsReader;
import io.batchgate.loader.WarehouseException;
import io.batchgate.naming.NameException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Drops a sample day over real SFTP in a scratch home, and prints receipts and loaded rows.")
final class DemoCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--stay", description = "Keeps the gateway and its console up afterwards, until Ctrl-C.")
    private boolean stay;

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException, NameException, WarehouseException {
        try (Closer all = Closer.create()) {
            Home home = new Home(Files.createTempDirectory("batchgate-demo"));
            all.register(() -> PathUtils.deleteDirectory(home.folder()));
            SampleHome sample = new SampleHome(home);
            sample.writeSettings(0, 0);
            sample.writeFeed("deposit-account");
            sample.writeFeed("loan");
            SettingsReader settings = new SettingsReader(home, Map.of());
            Service service = all.register(Service.start(settings, terminal.clock()));
            int port = service.gateway().sftpPort();
            try (DemoSender sender = new DemoSender(settings, port)) {
                new DemoNight(sender, new Operations(settings, terminal.clock()), terminal.out()).play();
            }
            if (stay) {
                terminal.out().println("\nThe home is " + home.folder() + ", until Ctrl-C. Log in as the source with:");
                terminal.out().println("  " + sample.sftpCommand(port) + " " + SampleHome.SOURCE + "@127.0.0.1\n");
                Logging.showActivity();
                service.runUntilStopped(terminal, all);
            } else {
                terminal.out().println("\nFor a home of your own: batchgate init --home DIR");
            }
        }
        return ExitCode.SUCCESS;
    }
}
