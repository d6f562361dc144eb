package io.batchgate.gateway.ports.extract;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.ExtractedFile;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.validator.layout.Column;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What makes a row the same as one in an earlier file: its time, and its key or else all its values.
 *
 * @param columns the names of the file's columns
 * @param names the since-column's, and then those of the columns that tell rows apart
 * @param keyed whether those are the feed's key
 * @param resendsChanges whether every target merges rows by key, so that a row whose values have changed can go again
 */
record RowIdentity(List<String> columns, List<String> names, boolean keyed, boolean resendsChanges) {
    /** A feed that lists no columns has those of its last run. */
    static RowIdentity of(LedgerTransaction tx, Feed feed, LocalDate date) {
        List<Column> listed = requireNonNull(feed.definition().layout()).columns();
        if (!listed.isEmpty()) {
            return of(feed, listed, date);
        }
        List<String> columns = tx.extracted().columns(Subject.of(feed.key())).stream()
                .map(column -> Column.fold(column.name()))
                .toList();
        String since = requireNonNull(requireNonNull(feed.extract()).sinceColumn());
        return new RowIdentity(
                columns, Stream.concat(Stream.of(since), columns.stream()).toList(), false, false);
    }

    static RowIdentity of(Feed feed, List<Column> columns, LocalDate date) {
        List<Column> sent =
                columns.stream().filter(column -> column.isSentOn(date)).toList();
        boolean merged = feed.targets().values().stream()
                .allMatch(target -> !target.loads().isEmpty()
                        && target.loads().stream().allMatch(load -> load.mode().needsKey()));
        boolean keyed = !merged && sent.stream().anyMatch(Column::key);
        return new RowIdentity(
                sent.stream().map(Column::name).toList(),
                Stream.concat(
                                Stream.of(requireNonNull(
                                        requireNonNull(feed.extract()).sinceColumn())),
                                sent.stream()
                                        .filter(column -> !keyed || column.key())
                                        .map(Column::name))
                        .toList(),
                keyed,
                merged);
    }

    /** Whether the rows of another file can be known by their digests, which an edit of the feed may have ended. */
    boolean recognizes(ExtractedFile other) {
        List<String> theirs = other.identity();
        return other.hasDigests()
                && (keyed
                        ? theirs.equals(names)
                        : theirs.get(0).equals(names.get(0)) && columns.containsAll(theirs.subList(1, theirs.size())));
    }

    /** Where the columns of an identity are in a row. */
    List<Integer> positions(List<String> identity) {
        return identity.stream().skip(1).map(columns::indexOf).toList();
    }

    /** Ledgers hold these, so the way in which they are computed must not change. */
    static long digest(List<@Nullable Object> row, List<Integer> positions) {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        for (int position : positions) {
            Object value = row.get(position);
            String text = value instanceof BigDecimal number
                    ? number.stripTrailingZeros().toPlainString()
                    : String.valueOf(value);
            hasher.putInt(value == null ? -1 : text.length()).putUnencodedChars(text);
        }
        return hasher.hash().asLong();
    }
}
