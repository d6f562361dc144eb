package io.batchgate.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.google.common.io.BaseEncoding;
import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import io.batchgate.cli.demo.Month;
import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.gateway.service.commands.Actor;
import java.io.IOException;
import java.nio.file.Files;
import java.security.SecureRandom;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.apache.commons.io.file.PathUtils;
import org.slf4j.LoggerFactory;

/** {@code demo --stay}: plays a month in a scratch home, and serves it until a signal comes. */
record DemoStay(Terminal terminal) {
    private static final int NIGHTS = 31;
    private static final String USER = "demo";

    void run() throws IOException, InterruptedException {
        Month month = new Month(terminal.clock(), NIGHTS);
        CountDownLatch cleanedUp = new CountDownLatch(1);
        // This thread cleans up, and not the hook, so that nothing is closed while it is being started or played.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            month.stop();
            Uninterruptibles.awaitUninterruptibly(cleanedUp);
        }));
        try (Closer all = Closer.create()) {
            Home home = new Home(Files.createTempDirectory("batchgate-demo"));
            all.register(() -> PathUtils.deleteDirectory(home.folder()));
            terminal.err().println("A month of a made-up bank now goes through a gateway, which takes about a minute.");
            SettingsReader settings = month.writeHome(home);
            Service service = all.register(Service.start(settings, month.clock()));
            quietenTaskQueue();
            Month.Playing playing = all.register(month.on(service.gateway(), settings));
            playing.playUntilNow(this::showProgress);
            welcome(service, home);
            Logging.showActivity();
            playing.playOn(fault -> terminal.err().println("batchgate: the demo's sender: " + fault.getMessage()));
        } catch (CancellationException stopped) {
            terminal.err().println("\nThe demo's home is removed.");
        } finally {
            cleanedUp.countDown();
        }
    }

    /** A jump of the clock can catch a chore or an idle worker, which then only runs again, but with a stack trace. */
    private static void quietenTaskQueue() {
        ((Logger) LoggerFactory.getLogger("com.github.kagkarlsson")).setLevel(Level.OFF);
    }

    private void showProgress(int night) {
        if (terminal.interactive()) {
            terminal.err().print("\rNight " + night + " of " + NIGHTS + (night == NIGHTS ? "\n" : ""));
        } else if (night % 5 == 1) {
            terminal.err().println("Night " + night + " of " + NIGHTS);
        }
    }

    private void welcome(Service service, Home home) {
        byte[] random = new byte[10];
        new SecureRandom().nextBytes(random);
        String password = BaseEncoding.base32().encode(random).toLowerCase(Locale.ROOT);
        ConsoleService console = service.gateway().consoleService();
        console.users().add(USER, Role.ADMIN, password, new Actor(USER, null, null));
        int sftp = service.gateway().sftpPort();
        terminal.out()
                .printf(
                        """

                        It is %s at the bank, whose time zone (%s) was chosen for that. The night is due at 06:00.
                        Some of it needs an operator, and more files come in the next half hour.

                          Console   http://127.0.0.1:%d/
                          Login     %s
                          Password  %s
                          SFTP      %s %s@127.0.0.1
                          Home      %s, until Ctrl-C

                        batchgate ready: sftp on 127.0.0.1:%9$d, console on 127.0.0.1:%3$d
                        """,
                        LocalTime.now(console.clock()).truncatedTo(ChronoUnit.MINUTES),
                        console.clock().getZone(),
                        service.console().port(),
                        USER,
                        password,
                        new SampleHome(home).sftpCommand(sftp),
                        SampleHome.SOURCE,
                        home.folder(),
                        sftp);
        terminal.out().flush();
    }
}
