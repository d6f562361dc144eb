package io.batchgate.gateway.ports.sftp;

import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.io.IOException;
import org.apache.sshd.server.command.AbstractCommandSupport;

/** Answers a channel with a reason on standard error, which clients show, and ends it. */
final class RejectedCommand extends AbstractCommandSupport {
    private final byte[] line;

    RejectedCommand(Message reason, Language language) {
        super("rejected", null);
        this.line = Replies.stderrLine(reason, language);
    }

    @Override
    public void run() {
        try {
            getErrorStream().write(line);
            getErrorStream().flush();
        } catch (IOException e) {
            log.debug("The client left before it was told why", e);
        }
        onExit(1);
    }
}
