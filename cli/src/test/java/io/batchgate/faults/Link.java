package io.batchgate.faults;

import io.batchgate.gateway.testing.Client;
import io.batchgate.transfer.testing.FaultyProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.io.IOUtils;

/** A system's SFTP connection to whichever gateway is up. One thread uses it, and any may cut it. */
final class Link implements AutoCloseable {
    private final String system;
    private final Path key;
    private final List<Node> gateways;
    private volatile Node gateway;
    private volatile FaultyProxy line;
    private Client client;

    Link(String system, Path key, List<Node> gateways) {
        this.system = system;
        this.key = key;
        this.gateways = gateways;
    }

    Client client() throws IOException {
        if (client == null) {
            List<Node> ready = gateways.stream().filter(Node::isReady).toList();
            if (ready.isEmpty()) {
                throw new IOException("no gateway is up");
            }
            gateway = ready.get(ThreadLocalRandom.current().nextInt(ready.size()));
            line = new FaultyProxy(gateway.sftpPort());
            client = Client.withKey(line.port(), system, key);
        }
        return client;
    }

    boolean leadsToFrozenGateway() {
        Node last = gateway;
        return last != null && last.isFrozen();
    }

    void cut() {
        IOUtils.closeQuietly(line);
    }

    /** The next use connects anew. */
    @Override
    public void close() {
        cut();
        IOUtils.closeQuietly(client);
        client = null;
    }
}
