package io.batchgate.gateway.ports.sftp;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.net.InetAddress;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Optional;

/** The connections that hold none of a system's places: they have not logged in yet, or were one too many. */
final class PendingConnections<T> {
    private final int mostFromOneAddress;
    private final int most;
    private final SetMultimap<InetAddress, T> waiting = LinkedHashMultimap.create();

    PendingConnections(int mostFromOneAddress, int most) {
        this.mostFromOneAddress = mostFromOneAddress;
        this.most = most;
    }

    /**
     * Gives the connection that must be closed for this, if any. An address that has its share loses the new one. In a
     * full set the address with the most loses its oldest, so that a few cannot keep all others out.
     */
    synchronized Optional<T> enter(InetAddress address, T connection) {
        if (waiting.get(address).size() >= mostFromOneAddress) {
            return Optional.of(connection);
        }
        waiting.put(address, connection);
        if (waiting.size() <= most) {
            return Optional.empty();
        }
        Iterator<T> busiest = Collections.max(waiting.asMap().values(), Comparator.comparingInt(Collection::size))
                .iterator();
        T oldest = busiest.next();
        busiest.remove();
        return Optional.of(oldest);
    }

    synchronized void leave(InetAddress address, T connection) {
        waiting.remove(address, connection);
    }
}
