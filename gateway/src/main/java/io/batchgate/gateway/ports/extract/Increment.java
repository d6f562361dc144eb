package io.batchgate.gateway.ports.extract;

import io.batchgate.gateway.ledger.ExtractedFile;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file that an extract with a {@code since-column} is about to write. It takes the rows from {@code start} until before
 * {@code until} that no other file holds. Times are values of that column, in microseconds.
 *
 * @param ownFrom rows before this time are in a range that earlier files cover too
 * @param nextStart where the first later file's query began; {@link Long#MAX_VALUE} if there is none
 * @param others the files that have rows in its range
 * @param earlier what the ledger says of this same file
 */
record Increment(
        LocalDate date,
        int batch,
        ZoneId zone,
        long start,
        long until,
        long ownFrom,
        long nextStart,
        List<ExtractedFile> others,
        @Nullable ExtractedFile earlier) {
    static long micros(LocalDateTime time) {
        return time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.getLong(ChronoField.MICRO_OF_SECOND);
    }

    static LocalDateTime time(long micros) {
        return LocalDateTime.ofInstant(Instant.EPOCH.plus(Duration.of(micros, ChronoUnit.MICROS)), ZoneOffset.UTC);
    }
}
