package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsException;
import io.batchgate.naming.FilePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "init", description = "Writes a commented home that works as it is, with a sample feed, file and key.")
final class InitCommand implements Callable<Integer> {
    private static final int SFTP_PORT = 2222;
    private static final int CONSOLE_PORT = 8080;
    private static final String FEED = "deposit-account";

    private final Terminal terminal;

    @Mixin
    private HomeOption option;

    InitCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Home home = option.home(terminal);
        for (Path file : List.of(home.settingsFile(), home.feeds().resolve(FEED + ".yaml"))) {
            if (Files.exists(file)) {
                throw new SettingsException(file + " exists already, and init overwrites nothing");
            }
        }
        LocalDate yesterday =
                LocalDate.now(terminal.clock().withZone(ZoneId.systemDefault())).minusDays(1);
        FilePath path = SampleHome.path("DEPOSIT-ACCOUNT", yesterday);
        String data = "samples/" + path.fileName();
        SampleHome sample = new SampleHome(home);
        sample.write(data, SampleHome.ACCOUNTS.getBytes(UTF_8));
        sample.write(data + ".ok", SampleHome.controlFor(SampleHome.ACCOUNTS.getBytes(UTF_8)));
        sample.writeFeed(FEED);
        sample.writeSettings(SFTP_PORT, CONSOLE_PORT);

        String put = "put " + SampleHome.sftpWord(home.folder().resolve(data).toString()) + "*";
        terminal.out()
                .printf(
                        """
                        Wrote a home in %1$s. Start the gateway:

                          batchgate serve --home %1$s

                        Drop the sample file and its control file:

                          echo %2$s | %3$s -b - %4$s@127.0.0.1:/%5$s

                        See what became of them:

                          batchgate status --home %1$s
                          batchgate query warehouse 'select * from deposit_account' --home %1$s
                        """,
                        SampleHome.shellWord(home.folder().toString()),
                        SampleHome.shellWord(put),
                        sample.sftpCommand(SFTP_PORT),
                        SampleHome.SOURCE,
                        path.folder());
        return ExitCode.SUCCESS;
    }
}
