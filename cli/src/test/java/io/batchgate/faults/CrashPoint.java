package io.batchgate.faults;

import static io.batchgate.faults.check.Feed.Mode.APPEND;
import static io.batchgate.faults.check.Feed.Mode.REPLACE;
import static io.batchgate.faults.check.Feed.Mode.UPSERT;

import io.batchgate.faults.Debugger.Point;
import io.batchgate.faults.check.Content;
import io.batchgate.faults.check.Feed;
import java.util.List;

/**
 * A moment in the life of a correction at which the gateway dies.
 *
 * @param leaves what the ledger and the warehouse must say of the correction then, which shows that the point is right
 */
record CrashPoint(String name, Point point, Feed feed, int rows, String leaves) {
    private static final String CLOSE = "DataUpload.finish";
    private static final String UNKNOWN = "none, not loaded";
    private static final String ACCEPTED = "ACCEPTED, not loaded";
    private static final String LOADED = "ACCEPTED, loaded";
    private static final int FEW = 20;

    /** A thread that is held inside the ledger's transaction stops all others, so it is the last of its list. */
    static final List<CrashPoint> OF_UPLOADS = List.of(
            received("written, not synced", "BlobWriter.sync"),
            received("the file made, its folder not synced", "LocalBlobStore.syncFolderOf"),
            upload("the file and its folder synced, the change not begun", "Ledger.write", UNKNOWN),
            upload("committed, the ledger's log not synced", "SqliteLog.sync", "WAITING, not loaded"),
            upload("committed and synced, not acknowledged", "DataUpload.abort", "WAITING, not loaded"),
            new CrashPoint(
                    "the control file committed, not acknowledged",
                    new Point("SqliteLog.sync", "ControlUpload.finish"),
                    Feeds.loaded("CBS", APPEND, "postgres"),
                    FEW,
                    "(CHECKING|ACCEPTED), .*"),
            upload("synced, not committed", "DataSourceTransactionManager.doCommit", UNKNOWN));

    static final List<CrashPoint> OF_STEPS = List.of(
            afterWarehouseCommit(Feeds.loaded("CRM", APPEND, "postgres")),
            afterWarehouseCommit(Feeds.loaded("CRM", UPSERT, "mariadb")),
            afterWarehouseCommit(Feeds.loaded("CRM", REPLACE, "postgres")),
            new CrashPoint(
                    "the command has run, unrecorded",
                    new Point("Ledger.write", "TriggerAction.perform"),
                    Feeds.commanded("CRM"),
                    FEW,
                    LOADED),
            new CrashPoint(
                    "the data delivered, its control file not",
                    new Point("Payload.control", "Payload.send"),
                    Feeds.delivered("CRM"),
                    FEW,
                    LOADED),
            new CrashPoint(
                    "the rows written, the warehouse not committed",
                    new Point("PostgresLoadConnection.commit", "ChangeTransaction.run"),
                    Feeds.loaded("PAY", APPEND, "postgres"),
                    FEW,
                    ACCEPTED));

    static final List<CrashPoint> OF_VERDICTS = List.of(
            afterWarehouseCommit(Feeds.loaded("CARD", APPEND, "duckdb")),
            early("the early load committed, its step not begun", "LoadAction.perform", "CBS", "mariadb", LOADED),
            early("the verdict committed, the early load not", "EarlyLoad.close", "CARD", "postgres", ACCEPTED),
            new CrashPoint(
                    "checked, the verdict not committed",
                    new Point("StepSequence.begin", "Checker.run"),
                    Feeds.loaded("PAY", APPEND, "mariadb"),
                    Content.LARGE,
                    "CHECKING, not loaded"));

    /** These syncs come at the close, or in a pause before it. */
    private static CrashPoint received(String name, String method) {
        return upload(name, new Point(method, "SftpChannel.serve"), UNKNOWN);
    }

    private static CrashPoint upload(String name, String method, String leaves) {
        return upload(name, new Point(method, CLOSE), leaves);
    }

    private static CrashPoint upload(String name, Point point, String leaves) {
        return new CrashPoint(name, point, Feeds.loaded("CBS", APPEND, "postgres"), FEW, leaves);
    }

    private static CrashPoint afterWarehouseCommit(Feed feed) {
        Point point = new Point("WorkerLoop.record", "Checker.run");
        return new CrashPoint("the warehouse committed, the ledger not: " + feed.name(), point, feed, FEW, LOADED);
    }

    private static CrashPoint early(String name, String method, String source, String warehouse, String leaves) {
        Feed feed = Feeds.loaded(source, APPEND, warehouse);
        return new CrashPoint(name, new Point(method, "Checker.run"), feed, Content.LARGE, leaves);
    }
}
