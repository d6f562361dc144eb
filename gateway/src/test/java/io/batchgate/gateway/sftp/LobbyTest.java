package io.batchgate.gateway.sftp;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;

class LobbyTest {
    private static final InetAddress CROWD = InetAddresses.forString("192.0.2.1");
    private static final InetAddress SENDER = InetAddresses.forString("192.0.2.2");

    private final Lobby<String> lobby = new Lobby<>(3, 4);

    @Test
    void aFullLobbyLosesTheOldestOfItsLargestCrowd() {
        assertThat(lobby.enter(SENDER, "early")).isEmpty();
        assertThat(lobby.enter(CROWD, "first")).isEmpty();
        assertThat(lobby.enter(CROWD, "second")).isEmpty();
        assertThat(lobby.enter(CROWD, "third")).isEmpty();
        assertThat(lobby.enter(CROWD, "fourth")).contains("fourth");
        assertThat(lobby.enter(SENDER, "late")).contains("first");
        lobby.leave(SENDER, "early");
        assertThat(lobby.enter(CROWD, "fifth")).isEmpty();
    }
}
