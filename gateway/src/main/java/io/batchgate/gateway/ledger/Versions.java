package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.validator.Drift;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.rows.RowCounts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The table of versions, with their problems and drift. */
public final class Versions {
    private final JdbcClient sql;
    private final Clock clock;

    Versions(JdbcClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    /** Adds a version that waits for its control file. */
    public Version add(long fileId, long uploadId, long definitionId) {
        // An upload that was abandoned and then resumed is acknowledged anew, and takes its place at the end.
        sql.sql("delete from version where upload_id = ? and state = 'ABANDONED'")
                .param(uploadId)
                .update();
        return sql.sql("""
                        insert into version (file_id, upload_id, definition_id, state, received_at, stored_at)
                values (?, ?, ?, 'WAITING', ?, ?) returning *""")
                .params(fileId, uploadId, definitionId, clock.millis(), clock.millis())
                .query(Versions::read)
                .single();
    }

    /** Gives another file an accepted version's content and findings, and returns the new version's id. */
    public long addCopy(long id, long fileId, long uploadId) {
        String columns =
                "definition_id, state, number, received_at, settled_at, content_blob, content_bytes, content_sha256,"
                        + " rows_read, rows_good, rows_bad, rows_blank, stripped, rejects_blob, stored_at";
        long copyId = sql.sql(
                        "insert into version (file_id, upload_id, %1$s) select ?, ?, %1$s from version where id = ? returning id"
                                .formatted(columns))
                .params(fileId, uploadId, id)
                .query(Long.class)
                .single();
        replaceProblems(copyId, problems(id));
        return copyId;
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

    public Optional<Version> ofUpload(long uploadId) {
        return where("upload_id = ? and state <> 'ABANDONED'", uploadId).stream()
                .findFirst();
    }

    public List<Problem> problems(long id) {
        return sql.sql("select * from problem where version_id = ? order by position")
                .param(id)
                .query((row, number) -> new Problem(
                        ProblemCode.valueOf(row.getString("code")),
                        Columns.number(row, "line"),
                        row.getString("column_name"),
                        row.getString("message")))
                .list();
    }

    public List<Drift> drift(long id) {
        return sql.sql("select * from drift where version_id = ? order by position")
                .param(id)
                .query((row, number) -> new Drift(
                        Drift.Kind.valueOf(row.getString("kind")),
                        row.getString("column_name"),
                        row.getLong("line"),
                        row.getString("message")))
                .list();
    }

    public void beginCheck(long id, @Nullable Long controlId, boolean controlFirst) {
        set(
                id,
                "state = 'CHECKING', control_id = ?, control_first = ?, mismatched = 0, message = null",
                controlId,
                Columns.flag(controlFirst));
    }

    public void waitAgain(long id, String message) {
        set(id, "state = 'WAITING', message = ?", message);
    }

    public void redefine(long id, long definitionId, boolean readsAnew) {
        set(id, "definition_id = ?, rechecked = ?", definitionId, Columns.flag(readsAnew));
    }

    public void withdrawAll(long fileId) {
        sql.sql("update version set state = 'WITHDRAWN' where file_id = ? and state in ('ACCEPTED', 'REPEATED')")
                .param(fileId)
                .update();
    }

    public void abandon(long id) {
        set(id, "state = 'ABANDONED'");
    }

    public void setMessage(long id, String message) {
        set(id, "message = ?", message);
    }

    /** The number that a version has, or would get now. */
    public int nextNumber(Version version) {
        return version.number() != null
                ? version.number()
                : sql.sql("select coalesce(max(number), 0) + 1 from version where file_id = ?")
                        .param(version.fileId())
                        .query(Integer.class)
                        .single();
    }

    /** Gives a version the next number of its file, unless it has one, and returns its number. */
    public int number(Version version) {
        int number = nextNumber(version);
        set(version.id(), "number = ?", number);
        return number;
    }

    /** Records how a check ended, in the place of what an earlier check of this version found. */
    public void settle(long id, Version.State state, boolean mismatched, CheckResult findings) {
        Optional<StoredBlob> content = Optional.ofNullable(findings.content());
        Optional<RowCounts> rows = Optional.ofNullable(findings.verdict().rows());
        set(
                id,
                """
                state = ?, mismatched = ?, message = null, settled_at = ?, stripped = ?, rejects_blob = ?,
                content_blob = ?, content_bytes = ?, content_sha256 = ?,
                rows_read = ?, rows_good = ?, rows_bad = ?, rows_blank = ?""",
                state.name(),
                Columns.flag(mismatched),
                clock.millis(),
                findings.verdict().stripped(),
                Columns.nameOf(findings.rejects()),
                content.map(stored -> stored.blob().name()).orElse(null),
                content.map(StoredBlob::bytes).orElse(null),
                content.map(StoredBlob::sha256).orElse(null),
                rows.map(RowCounts::read).orElse(null),
                rows.map(RowCounts::good).orElse(null),
                rows.map(RowCounts::bad).orElse(null),
                rows.map(RowCounts::blank).orElse(null));
        replaceProblems(id, findings.verdict().problems());
        replaceDrift(id, findings.verdict().drift());
    }

    private void replaceDrift(long id, List<Drift> found) {
        sql.sql("delete from drift where version_id = ?").param(id).update();
        int position = 0;
        for (Drift drift : found) {
            sql.sql(
                            "insert into drift (version_id, position, kind, column_name, line, message) values (?, ?, ?, ?, ?, ?)")
                    .params(id, position++, drift.kind().name(), drift.column(), drift.line(), drift.message())
                    .update();
        }
    }

    private void replaceProblems(long id, List<Problem> problems) {
        sql.sql("delete from problem where version_id = ?").param(id).update();
        int position = 0;
        for (Problem problem : problems) {
            sql.sql("insert into problem (version_id, position, code, line, column_name, message)"
                            + " values (?, ?, ?, ?, ?, ?)")
                    .params(id, position++, problem.code().name())
                    .param(problem.line())
                    .param(problem.column())
                    .param(problem.message())
                    .update();
        }
    }

    List<Blob> blobsBetween(String first, String last) {
        return sql.sql("""
                        select content_blob from version where content_blob between ? and ?
                        union all select rejects_blob from version where rejects_blob between ? and ?""")
                .params(first, last, first, last)
                .query((row, number) -> new Blob(row.getString(1)))
                .list();
    }

    private void set(long id, String assignments, @Nullable Object... values) {
        sql.sql("update version set " + assignments + " where id = ?")
                .params(values)
                .param(id)
                .update();
        FileSummaries.touch(sql, clock, "(select file_id from version where id = ?)", id);
    }

    private List<Version> where(String condition, Object... values) {
        return sql.sql("select * from version where " + condition)
                .params(values)
                .query(Versions::read)
                .list();
    }

    private static Version read(ResultSet row, int index) throws SQLException {
        Long number = Columns.number(row, "number");
        Blob content = Columns.blob(row, "content_blob");
        Long read = Columns.number(row, "rows_read");
        return new Version(
                row.getLong("id"),
                row.getLong("file_id"),
                row.getLong("upload_id"),
                row.getLong("definition_id"),
                Columns.number(row, "control_id"),
                row.getInt("control_first") == 1,
                Version.State.valueOf(row.getString("state")),
                number == null ? null : number.intValue(),
                row.getString("message"),
                Columns.instant(row, "received_at"),
                content == null
                        ? null
                        : new StoredBlob(content, row.getLong("content_bytes"), row.getString("content_sha256")),
                read == null
                        ? null
                        : new RowCounts(
                                read, row.getLong("rows_good"), row.getLong("rows_bad"), row.getLong("rows_blank")),
                row.getLong("stripped"),
                Columns.blob(row, "rejects_blob"),
                row.getInt("rechecked") == 1,
                row.getInt("mismatched") == 1,
                row.getString("removal") != null);
    }
}
