package io.batchgate.gateway.config;

import java.time.Duration;
import java.util.Map;

/** The most that the gateway takes. Sizes are in bytes, and connections are per system.
 *
 * @param idleTime after which a silent SFTP connection is closed
 * @param stopTime how long a stop waits for what is under way
 */
public record Limits(
        long fileSize,
        int recordSize,
        int controlSize,
        int connections,
        long minFreeSpace,
        Duration idleTime,
        Duration stopTime) {
    static final SectionKeys KEYS = new SectionKeys("limits");
    private static final Key<Long> FILE_SIZE = KEYS.withDefault("file-size", ValueType.size(1, 1L << 50), "100GiB");
    private static final Key<Long> RECORD_SIZE = KEYS.withDefault("record-size", ValueType.size(1, 256 << 20), "4MiB");
    private static final Key<Long> CONTROL_SIZE = KEYS.withDefault("control-size", ValueType.size(1, 1 << 20), "64KiB");
    private static final Key<Integer> CONNECTIONS = KEYS.withDefault("connections", ValueType.integer(1, 10_000), 32);
    private static final Key<Long> MIN_FREE_SPACE =
            KEYS.withDefault("min-free-space", ValueType.size(0, Long.MAX_VALUE), "1GiB");
    private static final Key<Duration> IDLE_TIME = KEYS.withDefault("idle-time", ValueType.INTERVAL, "10m");
    private static final Key<Duration> STOP_TIME = KEYS.withDefault("stop-time", ValueType.DURATION, "1m");

    public static final Limits DEFAULT =
            read(Section.standalone(new YamlNode.Mapping(new YamlNode.Position("", 1), Map.of())));

    static Limits read(Section limits) {
        return new Limits(
                limits.get(FILE_SIZE),
                limits.get(RECORD_SIZE).intValue(),
                limits.get(CONTROL_SIZE).intValue(),
                limits.get(CONNECTIONS),
                limits.get(MIN_FREE_SPACE),
                limits.get(IDLE_TIME),
                limits.get(STOP_TIME));
    }
}
