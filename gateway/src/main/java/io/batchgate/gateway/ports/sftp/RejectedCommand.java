package io.batchgate.gateway.ports.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.sshd.server.command.AbstractCommandSupport;

/** Answers a channel with a reason on standard error, which clients show, and ends it. */
final class RejectedCommand extends AbstractCommandSupport {
    private final String reason;

    RejectedCommand(String reason) {
        super("farewell", null);
        this.reason = reason;
    }

    @Override
    public void run() {
        try {
            getErrorStream().write(("batchgate: " + reason + "\r\n").getBytes(UTF_8));
            getErrorStream().flush();
        } catch (IOException e) {
            log.debug("The client left before it was told why", e);
        }
        onExit(1);
    }
}
