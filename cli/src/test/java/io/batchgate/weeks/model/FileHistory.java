package io.batchgate.weeks.model;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.TableId;
import java.util.List;

/** What has happened to one path. A version is its rows, and no rows stand for no version. */
final class FileHistory {
    static final List<Row> NONE = List.of();

    final FileId id;
    List<Row> accepted = NONE;

    /** The versions that each table may have while the newest one's step is not over. */
    final SetMultimap<TableId, List<Row>> earlier = LinkedHashMultimap.create();

    /** How often it was sent with new content, withdrawn or rerun. */
    int changes;

    boolean everWithdrawn;
    boolean everReleased;

    /** It is a correction that its feed must hold. */
    boolean awaitsRelease;

    /** The version before the held correction. It stays in force, so it may still be loaded. */
    List<Row> inForce = NONE;

    /** It came again after a withdrawal, which its feed may hold as a correction. */
    boolean mayAwaitRelease;

    /** The ledger was restored since it last changed, so its step's state says nothing about the table. */
    boolean predatesRestore;

    /** The restored ledger does not know its last change. */
    boolean forgotten;

    FileHistory(FileId id) {
        this.id = id;
        mayHaveLoaded(NONE);
    }

    boolean isAccepted() {
        return !accepted.isEmpty();
    }

    /** With {@code mayHaveLoaded}, the version so far may have reached the table with nobody looking. */
    void change(List<Row> version, boolean mayHaveLoaded) {
        if (mayHaveLoaded && !awaitsRelease) {
            mayHaveLoaded(accepted);
        }
        inForce = awaitsRelease ? inForce : accepted;
        accepted = version;
        changes++;
        predatesRestore = false;
        forgotten = false;
    }

    private void mayHaveLoaded(List<Row> version) {
        for (TableId table : TableId.values()) {
            earlier.put(table, version);
        }
    }
}
