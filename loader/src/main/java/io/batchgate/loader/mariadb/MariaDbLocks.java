package io.batchgate.loader.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.loader.sql.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Shared and exclusive locks out of GET_LOCK, which has only exclusive ones. A lock is an entry lock and some slots: a
 * shared holder takes one slot while it has the entry lock, and an exclusive holder keeps the entry lock and all slots.
 */
record MariaDbLocks(Connection connection, Duration lockWait) {
    private static final int SLOTS = 32;

    void lock(String name) throws SQLException {
        String entry = entryLock(name);
        await(IntStream.range(0, SLOTS)
                .mapToObj(slot -> take(entry + slot, lockWait))
                .collect(Collectors.joining(" and ", take(entry, lockWait) + " and ", "")));
    }

    void lockShared(String name) throws SQLException {
        String entry = entryLock(name);
        await(take(entry, lockWait));
        await(IntStream.range(0, SLOTS)
                .mapToObj(slot -> take(entry + slot, slot == SLOTS - 1 ? lockWait : Duration.ZERO))
                .collect(Collectors.joining(" or ")));
        Sql.execute(connection, "do release_lock(?)", entry);
    }

    void releaseAll() throws SQLException {
        Sql.execute(connection, "do release_all_locks()");
    }

    private void await(String taken) throws SQLException {
        if (Sql.number(connection, "select " + taken) != 1) {
            throw new SQLException("Locked", "HY000", MariaDbErrors.LOCK_WAIT_TIMEOUT);
        }
    }

    private static String take(String lock, Duration wait) {
        return "get_lock('%s', %s)".formatted(lock, BigDecimal.valueOf(wait.toMillis(), 3));
    }

    /** MySQL takes names of up to 64 characters. */
    private static String entryLock(String name) {
        return "batchgate " + UUID.nameUUIDFromBytes(name.getBytes(UTF_8)) + " ";
    }
}
