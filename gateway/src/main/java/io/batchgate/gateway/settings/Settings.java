package io.batchgate.gateway.settings;

import java.net.InetSocketAddress;
import java.time.ZoneId;
import java.util.Map;

/** Everything that a gateway is told, checked. */
public record Settings(
        Home home,
        ZoneId timezone,
        InetSocketAddress sftpAddress,
        InetSocketAddress consoleAddress,
        Limits limits,
        Map<String, SystemSettings> systems,
        Map<String, DatabaseSettings> databases,
        Feeds feeds) {}
