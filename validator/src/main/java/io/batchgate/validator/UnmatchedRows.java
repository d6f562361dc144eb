package io.batchgate.validator;

import io.batchgate.validator.keys.ScratchFile;
import io.batchgate.validator.rows.RowCounts;
import io.batchgate.validator.rows.RowSink;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;

/**
 * The rows of two sources, less pairs that are plainly equal. In two files that are read alike and have no bad rows,
 * records with the same bytes are the same row, and need no parsing. Such pairs are found where the files have much the
 * same order. Hashes only say where to look, and a pair that is missed costs only time.
 */
public final class UnmatchedRows {
    private UnmatchedRows() {}

    /** Hands on what is left of {@code before}, and then what is left of {@code after}, each in its order. */
    public static <T> void read(
            RowSource before, RowSink<T> beforeSink, RowSource after, RowSink<T> afterSink, ScratchFile scratch)
            throws IOException {
        if (before instanceof GoodRows older && after instanceof GoodRows newer && canMatch(older, newer)) {
            Rest rest = match(older, newer, scratch);
            RowCounts ofOlder = parse(older, rest.before(), beforeSink);
            older.requireUnchanged(Math.max(older.checked().good(), ofOlder.good()), ofOlder.bad());
            long pairs = older.checked().good() - ofOlder.good();
            RowCounts ofNewer = parse(newer, rest.after(), afterSink);
            newer.requireUnchanged(pairs + ofNewer.good(), ofNewer.bad());
        } else {
            before.read(beforeSink);
            after.read(afterSink);
        }
    }

    private record Rest(SpilledChunks before, SpilledChunks after) {}

    private static boolean canMatch(GoodRows before, GoodRows after) {
        return before.checked().bad() == 0
                && after.checked().bad() == 0
                && before.schema().readsLike(after.schema())
                && RecordEnds.areSelfEvident(after.schema().format());
    }

    private static Rest match(GoodRows older, GoodRows newer, ScratchFile scratch) throws IOException {
        try (RecordCursor before = new RecordCursor(older, scratch);
                RecordCursor after = new RecordCursor(newer, scratch)) {
            // How many records the newer file is ahead. The file that is behind moves alone until it has caught up.
            long lead = 0;
            while (before.hasRecord() && after.hasRecord()) {
                lead = before.skipSame(after) ? 0 : keepNext(before, after, lead);
            }
            return new Rest(before.finish(), after.finish());
        } catch (UnreadableException e) {
            throw GoodRows.changed(e);
        }
    }

    /** Keeps a record of one file or of both, and returns the lead that is left. */
    private static long keepNext(RecordCursor before, RecordCursor after, long known) throws IOException {
        long lead = known != 0 ? known : after.leadOver(before);
        lead = lead != 0 ? lead : -before.leadOver(after);
        if (lead >= 0) {
            before.keep();
        }
        if (lead <= 0) {
            after.keep();
        }
        return lead - Long.signum(lead);
    }

    private static <T> RowCounts parse(GoodRows file, SpilledChunks chunks, RowSink<T> sink) throws IOException {
        try (chunks) {
            return file.parse(chunks, sink, null);
        }
    }
}
