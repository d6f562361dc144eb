package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.UploadName;
import io.batchgate.naming.Wrappers;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** The table of uploads. */
public record Uploads(LedgerSql sql) {
    private static final String MAPPED =
            "id, system, folder, name, listed, kind, state, file_id, version_id, compression,"
                    + " draft_of, blob, bytes, sha256, intact_bytes, expected_bytes, refusal, writer, modified_at, touched_at, arrival, sent_as";
    private static final String COLUMNS = MAPPED + ", encrypted";
    static final RowMapper<Upload> ROW = RecordMapper.of(Upload.class, MAPPED);
    private static final String UNFINISHED = "listed = 1 and (state <> 'CLOSED' or kind = 'TEMPORARY')";

    /** Lists a new open upload. It has a file's id unless its name is temporary. */
    public Upload open(String system, UploadName name, @Nullable Long fileId, Blob blob, String writer) {
        return sql.first(
                        """
                        insert into upload (system, folder, name, listed, kind, state, file_id, blob, bytes, writer, modified_at, touched_at,
                            first_opened_at, compression, encrypted, draft_of)
                        values (?, ?, ?, 1, ?, 'OPEN', ?, ?, 0, ?, ?, ?, ?, ?, ?, ?) returning\s""" + COLUMNS,
                        ROW,
                        system,
                        name.folder(),
                        name.name(),
                        kindOf(name),
                        fileId,
                        blob,
                        writer,
                        sql.now(),
                        sql.now(),
                        sql.now(),
                        parsed(name))
                .orElseThrow();
    }

    /** Lists a whole control file, and returns its id. */
    public long addControl(
            String system, UploadName name, Upload.Kind kind, @Nullable Long fileId, byte[] content, Instant modified) {
        return sql.number(
                """
                        insert into upload (system, folder, name, listed, kind, state, file_id, content, content_key, bytes, modified_at, touched_at,
                            compression, encrypted, draft_of)
                        values (?, ?, ?, 1, ?, 'CLOSED', ?, ?, ?, ?, ?, ?, ?, ?, ?) returning id""",
                system,
                name.folder(),
                name.name(),
                kind,
                fileId,
                ContentColumn.encode(content, sql.keys()),
                content.length,
                modified,
                sql.now(),
                parsed(name));
    }

    /** Adds data that was made of a piece, and that no system sees under this name. */
    public Upload addAssembled(
            Upload piece,
            Upload.Kind kind,
            long fileId,
            String name,
            String sentAs,
            StoredBlob stored,
            Wrappers wrappers) {
        return sql.first(
                        """
                insert into upload (system, folder, name, listed, kind, state, file_id, blob, bytes, sha256, modified_at, touched_at,
                    compression, encrypted, arrival, sent_as)
                values (?, ?, ?, 0, ?, 'CLOSED', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) returning\s""" + COLUMNS,
                        ROW,
                        piece.system(),
                        piece.folder(),
                        name,
                        kind,
                        fileId,
                        stored.blob(),
                        stored.bytes(),
                        stored.sha256(),
                        piece.modified(),
                        sql.now(),
                        Columns.COMPRESSIONS.indexOf(wrappers.compression()),
                        wrappers.encrypted(),
                        piece.arrival(),
                        sentAs)
                .orElseThrow();
    }

    /** Gives a version unlisted uploads with the same bytes as another's. */
    void copyAll(long fromVersionId, long toVersionId, TrackedFile file) {
        String columns =
                "system, name, kind, state, blob, bytes, sha256, compression, encrypted, modified_at, touched_at, arrival, sent_as";
        String insert = "insert into upload (folder, listed, file_id, version_id, %1$s)"
                + " select ?, 0, ?, ?, %1$s from upload where version_id = ? order by id";
        sql.update(insert.formatted(columns), file.path().folder(), file.id(), toVersionId, fromVersionId);
    }

    /** Gives a derived version its content as an unlisted upload, in the name of the original's sender. */
    void addDerived(long versionId, TrackedFile file, String system, StoredBlob content) {
        sql.update(
                """
                insert into upload (system, folder, name, listed, kind, state, file_id, version_id, blob, bytes, sha256,
                    modified_at, touched_at, compression, encrypted)
                values (?, ?, ?, 0, 'DATA', 'CLOSED', ?, ?, ?, ?, ?, ?, ?, 0, 0)""",
                system,
                file.path().folder(),
                file.path().fileName(),
                file.id(),
                versionId,
                content.blob(),
                content.bytes(),
                content.sha256(),
                sql.now(),
                sql.now());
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
        RowMapper<byte[]> content = (row, number) -> ContentColumn.decode(row, "content", sql.keys());
        return sql.list("select content, content_key from upload where id = ?", content, id)
                .get(0);
    }

    public Optional<Upload> listed(String system, String folder, String name) {
        return where("listed = 1 and system = ? and folder = ? and name = ?", system, folder, name).stream()
                .findFirst();
    }

    public List<Upload> listedIn(String system, String folder) {
        return where("listed = 1 and system = ? and folder = ?", system, folder);
    }

    /** The folders below one in which a system has something listed. It steps through the index by folder. */
    public List<String> folders(String system, String parent) {
        String prefix = parent.isEmpty() ? "" : parent + "/";
        return sql.texts("""
                with recursive found (name) as (
                    select min(folder) from upload where listed = 1 and system = ? and folder > ?
                    union all
                    select (select min(folder) from upload where listed = 1 and system = ? and folder > found.name)
                    from found where substr(found.name, 1, length(?)) = ?)
                select name from found where name is not null""", system, prefix, system, prefix, prefix).stream()
                .filter(folder -> folder.startsWith(prefix))
                .toList();
    }

    public List<Upload> listedOf(long fileId) {
        return where("file_id = ? and listed = 1", fileId);
    }

    public List<Upload> listedMarkersOf(long fileId) {
        return where("file_id = ? and listed = 1 and kind = 'MARKER'", fileId);
    }

    /** The listed data of a path, under whichever of its names. */
    public List<Upload> listedData(FilePath path) {
        return where("file_id = (select id from file where path = ?) and listed = 1 and kind = 'DATA'", path);
    }

    /** A file's uploads that began after this one, listed or not, oldest first. */
    public List<Upload> after(long id, long fileId) {
        return where("file_id = ? and id > ? order by id", fileId, id);
    }

    /** Open, interrupted and temporary uploads that were last opened, closed or renamed before this time. */
    public List<Upload> unfinishedBefore(Instant time) {
        return where(UNFINISHED + " and touched_at < ?", time);
    }

    /** The open and interrupted ones. */
    public List<Upload> unclosed() {
        return where(UNFINISHED + " and state <> 'CLOSED'");
    }

    public Set<Blob> unclosedBlobs() {
        return Set.copyOf(sql.column(
                "select blob from upload where " + UNFINISHED + " and state <> 'CLOSED' and blob is not null",
                Blob::new));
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
        set(id, "state = 'OPEN', sha256 = null, refusal = null, writer = ?, touched_at = ?", writer, sql.now());
    }

    public void limitIntact(long id, String writer, long bytes) {
        sql.update("update upload set intact_bytes = ? where id = ? and writer = ?", bytes, id, writer);
    }

    public void expectSize(long id, String writer, long bytes) {
        sql.update("update upload set expected_bytes = ? where id = ? and writer = ?", bytes, id, writer);
    }

    void interrupt(long id, long bytes, @Nullable Message refusal) {
        String assignments =
                "state = 'INTERRUPTED', bytes = ?, intact_bytes = null, refusal = ?, writer = null, touched_at = ?";
        set(id, assignments, bytes, refusal, sql.now());
    }

    /** Empty if the handle that opened it may no longer finish it. */
    public Optional<Upload> close(Upload opened, StoredBlob stored, Instant modified) {
        String update = "update upload set state = 'CLOSED', bytes = ?, sha256 = ?, intact_bytes = null, writer = null,"
                + " expected_bytes = 0, modified_at = ?, touched_at = ? where id = ? and writer = ? returning "
                + COLUMNS;
        return sql.first(
                update, ROW, stored.bytes(), stored.sha256(), modified, sql.now(), opened.id(), opened.writer());
    }

    public void rename(long id, UploadName name, @Nullable Long fileId) {
        String update = "update upload set folder = ?, name = ?, kind = ?, touched_at = ?, file_id = ?,"
                + " compression = ?, encrypted = ?, draft_of = ? where id = ?";
        sql.update(update, name.folder(), name.name(), kindOf(name), sql.now(), fileId, parsed(name), id);
    }

    public void setModified(long id, Instant modified) {
        set(id, "modified_at = ?", modified);
    }

    public void unlist(long id) {
        set(id, "listed = 0, writer = null");
    }

    public void relist(long id) {
        set(id, "listed = 1");
    }

    public void setBlob(long id, Blob blob) {
        set(id, "blob = ?", blob);
    }

    public void forgetBlob(long id) {
        set(id, "blob = null");
    }

    public List<Upload> unfinishedOf(String system) {
        // Asked by time, so that the small index of unfinished uploads is used.
        return unfinishedBefore(Instant.ofEpochMilli(Long.MAX_VALUE)).stream()
                .filter(upload -> upload.system().equals(system))
                .toList();
    }

    /** What admission has found in a name, as the columns compression, encrypted and draft_of. */
    private static @Nullable Object[] parsed(UploadName name) {
        if (name instanceof UploadName.Temporary temporary) {
            return new Object[] {null, null, temporary.draftOf()};
        }
        Wrappers wrappers = name instanceof UploadName.Data data
                ? data.data().wrappers()
                : name instanceof UploadName.Piece piece ? piece.wrappers() : ((UploadName.Control) name).wrappers();
        return wrappers == null
                ? new Object[3]
                : new Object[] {Columns.COMPRESSIONS.indexOf(wrappers.compression()), wrappers.encrypted(), null};
    }

    private static Upload.Kind kindOf(UploadName name) {
        return name instanceof UploadName.Temporary
                ? Upload.Kind.TEMPORARY
                : name instanceof UploadName.Piece ? Upload.Kind.PIECE : Upload.Kind.DATA;
    }

    private void set(long id, String assignments, @Nullable Object... values) {
        sql.update("update upload set " + assignments + " where id = ?", values, id);
    }

    private List<Upload> where(String condition, Object... values) {
        return sql.list("select " + COLUMNS + " from upload where " + condition, ROW, values);
    }
}
