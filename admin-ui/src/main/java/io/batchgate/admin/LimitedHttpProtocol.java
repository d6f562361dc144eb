package io.batchgate.admin;

import java.net.InetAddress;
import java.nio.channels.SocketChannel;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.tomcat.util.net.NioEndpoint;

/**
 * Tomcat's HTTP, which caps connections only in all. Here one address gets fewer than there are threads, so it can hold
 * neither every connection nor, by sending slowly, every thread.
 */
public final class LimitedHttpProtocol extends Http11NioProtocol {
    static final int MOST_FROM_ONE_ADDRESS = 200;

    public LimitedHttpProtocol() {
        super(new NioEndpoint() {
            @Override
            protected boolean setSocketOptions(SocketChannel accepted) {
                InetAddress client = accepted.socket().getInetAddress();
                long held = connections.keySet().stream()
                        .filter(other -> client.equals(other.socket().getInetAddress()))
                        .count();
                if (held >= MOST_FROM_ONE_ADDRESS) {
                    destroySocket(accepted);
                    return false;
                }
                return super.setSocketOptions(accepted);
            }
        });
    }
}
