package io.batchgate.gateway.service.queries;

import io.batchgate.gateway.ledger.model.Node;
import io.batchgate.message.Message;
import java.util.List;

/**
 * Whether the gateway itself is well. It is quick enough for every page.
 *
 * @param undelivered the alert routes that are failing
 */
public record GatewayHealth(long freeSpace, long minFreeSpace, List<Node> gateways, List<Route> undelivered) {
    /** Has a name with no secret in it, such as "webhook hooks.example.com". */
    public record Route(Message name, Message fault) {}

    /** Whether writes have stopped. */
    public boolean isDiskFull() {
        return freeSpace < minFreeSpace;
    }
}
