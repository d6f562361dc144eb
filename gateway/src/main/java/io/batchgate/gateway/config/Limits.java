package io.batchgate.gateway.config;

import java.time.Duration;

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
    public static final Limits DEFAULT =
            new Limits(100L << 30, 4 << 20, 64 << 10, 32, 1L << 30, Duration.ofMinutes(10), Duration.ofMinutes(1));

    static Limits read(Section section) {
        section.allow(
                "file-size", "record-size", "control-size", "connections", "min-free-space", "idle-time", "stop-time");
        return new Limits(
                section.optional("file-size", Values.sizeBetween(1, 1L << 50)).orElse(DEFAULT.fileSize),
                section.optional("record-size", Values.sizeBetween(1, 256 << 20))
                        .map(Long::intValue)
                        .orElse(DEFAULT.recordSize),
                section.optional("control-size", Values.sizeBetween(1, 1 << 20))
                        .map(Long::intValue)
                        .orElse(DEFAULT.controlSize),
                section.optional("connections", Values.between(1, 10_000)).orElse(DEFAULT.connections),
                section.optional("min-free-space", Values::size).orElse(DEFAULT.minFreeSpace),
                section.optional("idle-time", Values::interval).orElse(DEFAULT.idleTime),
                section.optional("stop-time", Values::duration).orElse(DEFAULT.stopTime));
    }
}
