package io.batchgate.cli;

import com.google.common.io.Closer;
import io.batchgate.admin.Console;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.service.runtime.Gateway;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;

/** A gateway with its console, for as long as the process lives. */
record RunningGateway(Gateway gateway, Console console) implements Closeable {
    static RunningGateway start(SettingsReader settings, Clock clock) throws IOException {
        Logging.prepareForConsole();
        Closer started = Closer.create();
        try {
            Gateway gateway = started.register(Gateway.prepare(settings, clock));
            // The console goes first: a start that fails should not have begun any work.
            Console console = Console.start(gateway.consoleService());
            started.register(console::close);
            gateway.begin();
            return new RunningGateway(gateway, console);
        } catch (IOException | RuntimeException e) {
            started.close();
            throw e;
        }
    }

    /** Scripts wait for this line, so it is the same in every language. */
    void printReady(Output out) {
        Settings settings = gateway.settings();
        String https = settings.https() == null
                ? ""
                : ", https on " + settings.https().address().getHostString() + ":" + gateway.httpsPort();
        out.printVerbatim(
                "batchgate ready: sftp on " + settings.sftpAddress().getHostString() + ":" + gateway.sftpPort()
                        + ", console on " + settings.console().address().getHostString() + ":" + console.port()
                        + https);
        out.flush();
    }

    @Override
    public void close() throws IOException {
        try (gateway) {
            console.close();
        }
    }
}
