package io.batchgate.cli;

import io.batchgate.admin.Console;
import io.batchgate.gateway.operations.Gateway;
import io.batchgate.gateway.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.util.concurrent.CountDownLatch;

/** A gateway with its console, for as long as the process lives. */
record Service(Settings settings, Gateway gateway, Console console) implements Closeable {
    static Service start(Settings settings, Clock clock) throws IOException {
        Logging.prepareForConsole();
        // The console goes first: a start that fails should not have begun any work.
        Console console = Console.start(settings.consoleAddress());
        try {
            return new Service(settings, Gateway.start(settings, clock), console);
        } catch (IOException | RuntimeException e) {
            console.close();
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
        String https = settings.https() == null
                ? ""
                : ", https on " + settings.https().address().getHostString() + ":" + gateway.httpsPort();
        terminal.out()
                .println("batchgate ready: sftp on " + settings.sftpAddress().getHostString() + ":" + gateway.sftpPort()
                        + ", console on " + settings.consoleAddress().getHostString() + ":" + console.port() + https);
        terminal.out().flush();
        new CountDownLatch(1).await();
    }

    @Override
    public void close() throws IOException {
        try (console) {
            gateway.close();
        }
    }
}
