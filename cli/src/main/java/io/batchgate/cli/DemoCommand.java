package io.batchgate.cli;

import com.google.common.io.Closer;
import io.batchgate.cli.demo.Sender;
import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.service.queries.StatusQueries;
import io.batchgate.loader.spi.WarehouseException;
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

    @Option(
            names = "--stay",
            description = "Plays a month of a made-up bank instead, and keeps its console up until Ctrl-C.")
    private boolean stay;

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException, NameException, WarehouseException {
        if (stay) {
            new DemoStay(terminal).run();
            return ExitCode.SUCCESS;
        }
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
            try (Sender sender = new Sender(settings, port)) {
                new DemoNight(sender, new StatusQueries(settings, terminal.clock()), terminal.out()).play();
            }
            terminal.out().println("\nFor the console, on a month of a made-up bank: batchgate demo --stay");
            terminal.out().println("For a home of your own: batchgate init --home DIR");
        }
        return ExitCode.SUCCESS;
    }
}
