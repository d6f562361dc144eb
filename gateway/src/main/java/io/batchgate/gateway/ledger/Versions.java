package io.batchgate.gateway.ledger;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.message.Message;
import io.batchgate.naming.FeedKey;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Wrappers;
import io.batchgate.validator.Drift;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.rows.RowCounts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** The table of versions, with their problems and drift. */
public record Versions(LedgerSql sql) {
    private static final RowMapper<Problem> PROBLEM =
            RecordMapper.of(Problem.class, "code, line, column_name, message");
    private static final RowMapper<Drift> DRIFT = RecordMapper.of(Drift.class, "kind, column_name, line, message");

    private static final Map<VersionState, String> TRANSITIONS = Maps.toMap(
            EnumSet.allOf(VersionState.class),
            next -> next.predecessors().stream()
                    .map(state -> "'" + state.name() + "'")
                    .sorted()
                    .collect(Collectors.joining(
                            ", ", "update version set state = ?, awaited_id = null where id = ? and state in (", ")")));

    /** Adds a version that waits for its control file. */
    Version add(long fileId, long definitionId) {
        return sql.first("""
                        insert into version (file_id, definition_id, state, received_at, stored_at)
                        values (?, ?, 'WAITING', ?, ?) returning *""", Versions::read, fileId, definitionId, sql.now(), sql.now())
                .orElseThrow();
    }

    /** Gives another file an accepted version's content and result, and returns the new version's id. */
    long addCopy(long id, long fileId) {
        String columns = "definition_id, state, received_at, settled_at, content_blob, content_bytes, content_sha256,"
                + " rows_read, rows_good, rows_bad, rows_blank, rows_ignored, stripped, rejects_blob, stored_at";
        String insert =
                "insert into version (file_id, number, origin_id, %1$s) select ?, ?, id, %1$s from version where id = ? returning id";
        // A file that was once derived has counted its own versions.
        int number = Math.max(requireNonNull(get(id).number()), firstFreeNumber(fileId));
        long copyId = sql.number(insert.formatted(columns), fileId, number, id);
        replaceProblems(copyId, problems(id));
        return copyId;
    }

    public void setDerivedFrom(long id, long originId, boolean restricted) {
        set(id, "origin_id = ?, derived = 1, restricted = ?", originId, restricted);
    }

    /** Notes that a file of changes has those since this full file. The same content may have them since several. */
    public void addBase(long id, @Nullable Long baseId) {
        set(id, "base_ids = coalesce(base_ids, ' ') || ?", baseId == null ? "" : baseId + " ");
    }

    public Version get(long id) {
        return where("id = ?", id).get(0);
    }

    public Optional<Version> find(long id) {
        return where("id = ?", id).stream().findFirst();
    }

    /** A file's versions in the order of their acknowledgement, less the abandoned ones. */
    public List<Version> of(long fileId) {
        return where("file_id = ? and state <> 'ABANDONED' order by id", fileId);
    }

    /** Empty if the upload is no version, or an abandoned one. */
    public Optional<Version> of(Upload upload) {
        return where("id = (select version_id from upload where id = ?) and state <> 'ABANDONED'", upload.id()).stream()
                .findFirst();
    }

    /** A file has at most one held version. */
    public Optional<Version> held(long fileId) {
        return where("file_id = ? and state = 'HELD'", fileId).stream().findFirst();
    }

    /** The versions with this content that were accepted for a feed's target, corrected ones included. */
    public List<Version> acceptedWith(String sha256, FeedKey feed, String target) {
        String ofFeed = "exists (select 1 from file where file.id = file_id and " + TrackedFiles.OF_FEED + ")";
        return where(
                ofFeed + " and content_sha256 = ? and state = 'ACCEPTED' order by id",
                TrackedFiles.ofFeed(feed, target),
                sha256);
    }

    /** The version in its check that belongs to the nearest earlier {@code ALL} file of the same feed and target. */
    public Optional<Version> checkingFullFileBefore(FilePath path) {
        return checkingBefore(path, TrackedFiles.IS_FULL);
    }

    /**
     * The same among {@code ADD} files, for those that may bring or take away this upload's content. Wrappers hide the
     * content until the check.
     */
    public Optional<Version> checkingIncrementBefore(FilePath path, Upload upload) {
        String increment = "not " + TrackedFiles.IS_FULL;
        String related = " and (accepted_id is not null or exists (select 1 from upload"
                + " where version_id = version.id and (sha256 = ? or compression = 1 or encrypted = 1)))";
        return Wrappers.NONE.equals(upload.wrappers())
                ? checkingBefore(path, increment + related, upload.sha256())
                : checkingBefore(path, increment);
    }

    /** The versions whose check waits for another's. */
    public List<Version> deferred() {
        return where("awaited_id is not null");
    }

    /** The id of the version that each of those waits for, by its own. */
    public Map<Long, Long> awaitedIds() {
        return ImmutableMap.copyOf(sql.list(
                "select id, awaited_id from version where awaited_id is not null",
                (row, number) -> Map.entry(row.getLong(1), row.getLong(2))));
    }

    List<Version> deferredFor(long awaitedId) {
        return where("awaited_id = ?", awaitedId);
    }

    void setAwaited(long id, @Nullable Long awaitedId) {
        set(id, "awaited_id = ?", (Object) awaitedId);
    }

    /** Has retention count from now. */
    void renew(long id) {
        set(id, "stored_at = ?", sql.now());
    }

    void deleteAbandoned(long id) {
        sql.update("delete from version where id = ? and state = 'ABANDONED'", id);
    }

    public List<Problem> problems(long id) {
        return sql.list("select * from problem where version_id = ? order by position", PROBLEM, id);
    }

    public List<Drift> drift(long id) {
        return sql.list("select * from drift where version_id = ? order by position", DRIFT, id);
    }

    void beginCheck(long id, @Nullable Long controlId, boolean controlFirst) {
        transition(id, VersionState.CHECKING);
        set(id, "control_id = ?, control_first = ?, mismatched = 0, message = null", controlId, controlFirst);
    }

    /** The only place where a state changes. It throws if the version's present state does not allow the change. */
    void transition(long id, VersionState next) {
        if (sql.update(requireNonNull(TRANSITIONS.get(next)), next, id) == 0) {
            throw new IllegalStateException("version " + id + " is " + get(id).state() + ", and cannot become " + next);
        }
        FileSummaries.touch(sql, "(select file_id from version where id = ?)", id);
    }

    void redefine(long id, long definitionId, boolean readsAnew) {
        set(id, "definition_id = ?, rechecked = ?", definitionId, readsAnew);
    }

    void setMessage(long id, Message message) {
        set(id, "message = ?", message);
        FileSummaries.touch(sql, "(select file_id from version where id = ?)", id);
    }

    /** The number that a version has, or would get now. */
    public int nextNumber(Version version) {
        return version.number() != null ? version.number() : firstFreeNumber(version.fileId());
    }

    public int firstFreeNumber(long fileId) {
        return (int) sql.number("select coalesce(max(number), 0) + 1 from version where file_id = ?", fileId);
    }

    /** Records how a check ended, in the place of what an earlier check of this version found. */
    void settle(long id, VersionState state, @Nullable Integer number, boolean mismatched, CheckResult result) {
        transition(id, state);
        Optional<StoredBlob> content = Optional.ofNullable(result.content());
        Optional<RowCounts> rows = Optional.ofNullable(result.verdict().rows());
        set(
                id,
                """
                number = ?, mismatched = ?, message = null, settled_at = ?, stripped = ?, rejects_blob = ?,
                content_blob = ?, content_bytes = ?, content_sha256 = ?,
                rows_read = ?, rows_good = ?, rows_bad = ?, rows_blank = ?, rows_ignored = ?""",
                number,
                mismatched,
                sql.now(),
                result.verdict().stripped(),
                result.rejects(),
                content.map(StoredBlob::blob).orElse(null),
                content.map(StoredBlob::bytes).orElse(null),
                content.map(StoredBlob::sha256).orElse(null),
                rows.map(RowCounts::read).orElse(null),
                rows.map(RowCounts::good).orElse(null),
                rows.map(RowCounts::bad).orElse(null),
                rows.map(RowCounts::blank).orElse(null),
                rows.map(RowCounts::ignored).orElse(0L));
        replaceProblems(id, result.verdict().problems());
        replaceDrift(id, result.verdict().drift());
    }

    /** Ends a check that has no verdict. */
    void stopCheck(Version version, VersionState state) {
        transition(version.id(), state);
        set(version.id(), "number = ?, message = null, settled_at = ?", nextNumber(version), sql.now());
    }

    private void replaceDrift(long id, List<Drift> found) {
        sql.update("delete from drift where version_id = ?", id);
        int position = 0;
        for (Drift drift : found) {
            String insert = "insert into drift (version_id, position, kind, column_name, line, message)"
                    + " values (?, ?, ?, ?, ?, ?)";
            sql.update(insert, id, position++, drift.kind(), drift.column(), drift.line(), drift.message());
        }
    }

    private void replaceProblems(long id, List<Problem> problems) {
        sql.update("delete from problem where version_id = ?", id);
        int position = 0;
        for (Problem problem : problems) {
            String insert = "insert into problem (version_id, position, code, line, column_name, message)"
                    + " values (?, ?, ?, ?, ?, ?)";
            sql.update(insert, id, position++, problem.code(), problem.line(), problem.column(), problem.message());
        }
    }

    private void set(long id, String assignments, @Nullable Object... values) {
        sql.update("update version set " + assignments + " where id = ?", values, id);
    }

    /** A check that keeps failing is passed over once an operator has skipped its date. */
    private Optional<Version> checkingBefore(FilePath path, String condition, @Nullable Object... values) {
        // A cross join has SQLite start from the few versions in their check, and not from the feed's many files.
        String query =
                "select version.* from version cross join file where state = 'CHECKING' and file.id = file_id and "
                        + TrackedFiles.OF_FEED
                        + " and (business_date, batch) < (?, ?) and (dismissed = 0 or version.message is null) and "
                        + condition + " order by business_date desc, batch desc, version.id desc limit 1";
        return sql.first(
                query,
                Versions::read,
                TrackedFiles.ofFeed(path.feed(), path.folder().target()),
                path.folder().date(),
                path.batch(),
                values);
    }

    private List<Version> where(String condition, Object... values) {
        return sql.list("select * from version where " + condition, Versions::read, values);
    }

    private static Version read(ResultSet row, int index) throws SQLException {
        Blob content = Columns.blob(row, "content_blob");
        Long read = Columns.number(row, "rows_read");
        return new Version(
                row.getLong("id"),
                row.getLong("file_id"),
                row.getLong("definition_id"),
                Columns.number(row, "control_id"),
                row.getInt("control_first") == 1,
                VersionState.valueOf(row.getString("state")),
                Columns.integer(row, "number"),
                Columns.message(row, "message"),
                Columns.instant(row, "received_at"),
                content == null
                        ? null
                        : new StoredBlob(content, row.getLong("content_bytes"), row.getString("content_sha256")),
                read == null
                        ? null
                        : new RowCounts(
                                read,
                                row.getLong("rows_good"),
                                row.getLong("rows_bad"),
                                row.getLong("rows_blank"),
                                row.getLong("rows_ignored")),
                row.getLong("stripped"),
                Columns.blob(row, "rejects_blob"),
                row.getInt("rechecked") == 1,
                row.getInt("mismatched") == 1,
                row.getString("removal") != null,
                Columns.number(row, "origin_id"),
                row.getInt("derived") == 1,
                row.getInt("restricted") == 1);
    }
}
