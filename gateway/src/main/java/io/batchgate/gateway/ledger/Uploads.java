package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.UploadName;
import io.batchgate.naming.Wrappers;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The table of uploads. */
public final class Uploads {
    private static final String COLUMNS = "id, system, folder, name, listed, kind, state, file_id, blob, bytes, sha256,"
            + " intact_bytes, writer, modified_at, touched_at, version_id, gzipped, encrypted, draft_of";
    private static final String UNFINISHED = "listed = 1 and (state <> 'CLOSED' or kind = 'TEMPORARY')";

    private final JdbcClient sql;
    private final Clock clock;

    Uploads(JdbcClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    /** Lists a new open upload. It has a file's id unless its name is temporary. */
    public Upload open(String system, UploadName name, @Nullable Long fileId, Blob blob, String writer) {
        return sql.sql("""
                        insert into upload (system, folder, name, listed, kind, state, file_id, blob, bytes, writer, modified_at, touched_at,
                            gzipped, encrypted, draft_of)
                        values (?, ?, ?, 1, ?, 'OPEN', ?, ?, 0, ?, ?, ?, ?, ?, ?) returning\s""" + COLUMNS)
                .params(system, name.folder().toString(), name.name(), kindOf(fileId))
                .param(fileId)
                .params(blob.name(), writer, clock.millis(), clock.millis())
                .params(parsed(name))
                .query(Uploads::read)
                .single();
    }

    /** Lists a whole control file, and returns its id. */
    public long addControl(
            String system, UploadName name, Upload.Kind kind, long fileId, byte[] content, Instant modified) {
        return sql.sql("""
                        insert into upload (system, folder, name, listed, kind, state, file_id, content, bytes, modified_at, touched_at,
                            gzipped, encrypted, draft_of)
                        values (?, ?, ?, 1, ?, 'CLOSED', ?, ?, ?, ?, ?, ?, ?, ?) returning id""")
                .params(system, name.folder().toString(), name.name(), kind.name(), fileId, content, content.length)
                .params(modified.toEpochMilli(), clock.millis())
                .params(parsed(name))
                .query(Long.class)
                .single();
    }

    /** Gives a version unlisted uploads with the same bytes as another's. */
    void copyAll(long fromVersionId, long toVersionId, TrackedFile file) {
        String columns = "system, name, kind, state, blob, bytes, sha256, gzipped, encrypted, modified_at, touched_at";
        sql.sql(
                        "insert into upload (folder, listed, file_id, version_id, %1$s) select ?, 0, ?, ?, %1$s from upload where version_id = ? order by id"
                                .formatted(columns))
                .params(file.path().folder().toString(), file.id(), toVersionId, fromVersionId)
                .update();
    }

    /** The data that a version consists of. */
    public List<Upload> of(Version version) {
        return where("version_id = ? order by id", version.id());
    }

    /** The upload that gives a version its name and sender. */
    public Upload firstOf(Version version) {
        return of(version).get(0);
    }

    void setVersion(long id, long versionId) {
        set(id, "version_id = ?", versionId);
    }

    public Upload get(long id) {
        return where("id = ?", id).get(0);
    }

    public byte[] content(long id) {
        return sql.sql("select content from upload where id = ?")
                .param(id)
                .query((row, number) -> Objects.requireNonNullElse(row.getBytes(1), new byte[0]))
                .single();
    }

    public Optional<Upload> listed(String system, String folder, String name) {
        return where("listed = 1 and system = ? and folder = ? and name = ?", system, folder, name).stream()
                .findFirst();
    }

    public List<Upload> listedIn(String system, String folder) {
        return where("listed = 1 and system = ? and folder = ?", system, folder);
    }

    /** The folders of one source in which a system has something listed. It steps through the index by folder. */
    public List<String> folders(String system, String source) {
        return sql.sql("""
                        with recursive found (name) as (
                    select min(folder) from upload where listed = 1 and system = :system and folder > :source || '/'
                    union all
                    select (select min(folder) from upload where listed = 1 and system = :system and folder > found.name)
                    from found where found.name like :source || '/%')
                select name from found where name like :source || '/_%'""")
                .param("system", system)
                .param("source", source)
                .query((row, number) -> row.getString(1))
                .list();
    }

    public List<Upload> listedOf(long fileId) {
        return where("file_id = ? and listed = 1", fileId);
    }

    /** The listed data of a path, under whichever of its names. */
    public List<Upload> listedData(FilePath path) {
        return where(
                "file_id = (select id from file where path = ?) and listed = 1 and kind = 'DATA'", path.toString());
    }

    /** A file's uploads that began after this one, listed or not, oldest first. */
    public List<Upload> after(long id, long fileId) {
        return where("file_id = ? and id > ? order by id", fileId, id);
    }

    /** Open, interrupted and temporary uploads that were last opened, closed or renamed before this time. */
    public List<Upload> unfinishedBefore(Instant time) {
        return where(UNFINISHED + " and touched_at < ?", time.toEpochMilli());
    }

    /** Whether the handle that opened this upload may still finish it. */
    public boolean isStillWriter(Upload opened) {
        return Objects.equals(get(opened.id()).writer(), opened.writer());
    }

    public List<Upload> stillOpen() {
        return where(UNFINISHED + " and state = 'OPEN'");
    }

    /** Hands an upload to a new writer, who goes on where it ends. */
    public void reopen(long id, String writer) {
        set(id, "state = 'OPEN', sha256 = null, writer = ?, touched_at = ?", writer, clock.millis());
    }

    public void limitIntact(long id, String writer, long bytes) {
        sql.sql("update upload set intact_bytes = ? where id = ? and writer = ?")
                .params(bytes, id, writer)
                .update();
    }

    void interrupt(long id, long bytes) {
        set(
                id,
                "state = 'INTERRUPTED', bytes = ?, intact_bytes = null, writer = null, touched_at = ?",
                bytes,
                clock.millis());
    }

    public void close(long id, StoredBlob stored, Instant modified) {
        set(
                id,
                "state = 'CLOSED', bytes = ?, sha256 = ?, intact_bytes = null, writer = null, modified_at = ?,"
                        + " touched_at = ?",
                stored.bytes(),
                stored.sha256(),
                modified.toEpochMilli(),
                clock.millis());
    }

    public void rename(long id, UploadName name, @Nullable Long fileId) {
        sql.sql(
                        "update upload set folder = ?, name = ?, kind = ?, touched_at = ?, file_id = ?, gzipped = ?, encrypted = ?, draft_of = ? where id = ?")
                .params(name.folder().toString(), name.name(), kindOf(fileId), clock.millis())
                .param(fileId)
                .params(parsed(name))
                .param(id)
                .update();
    }

    public void setModified(long id, Instant modified) {
        set(id, "modified_at = ?", modified.toEpochMilli());
    }

    public void unlist(long id) {
        set(id, "listed = 0, writer = null");
    }

    public void relist(long id) {
        set(id, "listed = 1");
    }

    public void setBlob(long id, Blob blob) {
        set(id, "blob = ?", blob.name());
    }

    public void forgetBlob(long id) {
        set(id, "blob = null");
    }

    List<Blob> blobsBetween(String first, String last) {
        return sql.sql("select blob from upload where blob between ? and ?")
                .params(first, last)
                .query((row, number) -> new Blob(row.getString(1)))
                .list();
    }

    public List<Upload> unfinishedOf(String system) {
        // Asked by time, so that the small index of unfinished uploads is used.
        return unfinishedBefore(Instant.ofEpochMilli(Long.MAX_VALUE)).stream()
                .filter(upload -> upload.system().equals(system))
                .toList();
    }

    /** What admission has found in a name, as the columns gzipped, encrypted and draft_of. */
    private static List<@Nullable Object> parsed(UploadName name) {
        if (name instanceof UploadName.Temporary temporary) {
            return Arrays.asList(null, null, Objects.toString(temporary.draftOf(), null));
        }
        Wrappers wrappers =
                name instanceof UploadName.Data data ? data.data().wrappers() : ((UploadName.Control) name).wrappers();
        return wrappers == null
                ? Arrays.asList(null, null, null)
                : Arrays.asList(Columns.flag(wrappers.gzipped()), Columns.flag(wrappers.encrypted()), null);
    }

    private static String kindOf(@Nullable Long fileId) {
        return (fileId == null ? Upload.Kind.TEMPORARY : Upload.Kind.DATA).name();
    }

    private void set(long id, String assignments, @Nullable Object... values) {
        sql.sql("update upload set " + assignments + " where id = ?")
                .params(values)
                .param(id)
                .update();
    }

    private List<Upload> where(String condition, Object... values) {
        return sql.sql("select " + COLUMNS + " from upload where " + condition)
                .params(values)
                .query(Uploads::read)
                .list();
    }

    private static Upload read(ResultSet row, int number) throws SQLException {
        Long gzipped = Columns.number(row, "gzipped");
        return new Upload(
                row.getLong("id"),
                row.getString("system"),
                row.getString("folder"),
                row.getString("name"),
                row.getInt("listed") == 1,
                Upload.Kind.valueOf(row.getString("kind")),
                Upload.State.valueOf(row.getString("state")),
                Columns.number(row, "file_id"),
                Columns.number(row, "version_id"),
                gzipped == null ? null : new Wrappers(gzipped == 1, row.getInt("encrypted") == 1),
                row.getString("draft_of"),
                Columns.blob(row, "blob"),
                row.getLong("bytes"),
                row.getString("sha256"),
                Columns.number(row, "intact_bytes"),
                row.getString("writer"),
                Columns.instant(row, "modified_at"),
                Columns.instant(row, "touched_at"));
    }
}
