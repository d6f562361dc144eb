package io.batchgate.cli;

import com.google.common.io.Closer;
import io.batchgate.admin.Console;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.service.runtime.Gateway;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.util.concurrent.CountDownLatch;

/** A gateway with its console, for as long as the process lives. */
record Service(Gateway gateway, Console console) implements Closeable {
    static Service start(SettingsReader settings, Clock clock) throws IOException {
        Logging.prepareForConsole();
        Closer started = Closer.create();
        try {
            Gateway gateway = started.register(Gateway.prepare(settings, clock));
            // The console goes first: a start that fails should not have begun any work.
            Console console = Console.start(gateway.consoleService());
            started.register(console::close);
            gateway.begin();
            return new Service(gateway, console);
        } catch (IOException | RuntimeException e) {
            started.close();
            throw e;
        }
    }

    /** Says that every port listens, and returns only if the thread is interrupted. A signal closes {@code all}. */
    void runUntilStopped(Terminal terminal, Closeable all) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                all.close();
            } catch (IOException e) {
                terminal.err().println("batchgate: " + e.getMessage());
            }
        }));
        Settings settings = gateway.settings();
        String https = settings.https() == null
                ? ""
                : ", https on " + settings.https().address().getHostString() + ":" + gateway.httpsPort();
        terminal.out()
                .println("batchgate ready: sftp on " + settings.sftpAddress().getHostString() + ":" + gateway.sftpPort()
                        + ", console on " + settings.console().address().getHostString() + ":" + console.port()
                        + https);
        terminal.out().flush();
        new CountDownLatch(1).await();
    }

    @Override
    public void close() throws IOException {
        try (gateway) {
            console.close();
        }
    }
}
