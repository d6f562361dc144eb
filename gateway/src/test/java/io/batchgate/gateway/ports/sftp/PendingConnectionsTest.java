package io.batchgate.gateway.ports.sftp;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;

class PendingConnectionsTest {
    private static final InetAddress CROWD = InetAddresses.forString("192.0.2.1");
    private static final InetAddress SENDER = InetAddresses.forString("192.0.2.2");

    private final PendingConnections<String> pending = new PendingConnections<>(3, 4);

    @Test
    void aFullLobbyLosesTheOldestOfItsLargestCrowd() {
        assertThat(pending.enter(SENDER, "early")).isEmpty();
        assertThat(pending.enter(CROWD, "first")).isEmpty();
        assertThat(pending.enter(CROWD, "second")).isEmpty();
        assertThat(pending.enter(CROWD, "third")).isEmpty();
        assertThat(pending.enter(CROWD, "fourth")).contains("fourth");
        assertThat(pending.enter(SENDER, "late")).contains("first");
        pending.leave(SENDER, "early");
        assertThat(pending.enter(CROWD, "fifth")).isEmpty();
    }
}
