package io.batchgate.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Shared and exclusive locks out of GET_LOCK, which has only exclusive ones. A lock is a gate and some seats: a sharer
 * passes the gate and takes one seat, and a sole holder keeps the gate and takes all.
 */
record MariaDbLocks(Connection connection, Duration lockWait) {
    private static final int SEATS = 32;

    void lock(String name) throws SQLException {
        String gate = gate(name);
        await(IntStream.range(0, SEATS)
                .mapToObj(seat -> take(gate + seat, lockWait))
                .collect(Collectors.joining(" and ", take(gate, lockWait) + " and ", "")));
    }

    void lockShared(String name) throws SQLException {
        String gate = gate(name);
        await(take(gate, lockWait));
        await(IntStream.range(0, SEATS)
                .mapToObj(seat -> take(gate + seat, seat == SEATS - 1 ? lockWait : Duration.ZERO))
                .collect(Collectors.joining(" or ")));
        Sql.execute(connection, "do release_lock(?)", gate);
    }

    void releaseAll() throws SQLException {
        Sql.execute(connection, "do release_all_locks()");
    }

    private void await(String taken) throws SQLException {
        if (Sql.number(connection, "select " + taken) != 1) {
            throw new SQLException("Locked", "HY000", MariaDbFailures.LOCK_WAIT_TIMEOUT);
        }
    }

    private static String take(String lock, Duration wait) {
        return "get_lock('%s', %s)".formatted(lock, BigDecimal.valueOf(wait.toMillis(), 3));
    }

    /** MySQL takes names of up to 64 characters. */
    private static String gate(String name) {
        return "batchgate " + UUID.nameUUIDFromBytes(name.getBytes(UTF_8)) + " ";
    }
}
