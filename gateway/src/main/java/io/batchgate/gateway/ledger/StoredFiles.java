package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** The whole files that the ledger says are in the store. */
public record StoredFiles(LedgerSql sql) {

    /**
     * One stored file.
     *
     * @param bytes null for a rejects file, as is {@code sha256}
     * @param name what people know it by
     */
    public record StoredFile(
            Blob blob, @Nullable Long bytes, @Nullable String sha256, String name) {}

    /** The days with which blobs' names begin. */
    public List<String> days() {
        return sql.texts("""
                select substr(blob, 1, 8) from upload where blob is not null
                union select substr(content_blob, 1, 8) from version where content_blob is not null
                union select substr(rejects_blob, 1, 8) from version where rejects_blob is not null""");
    }

    /** Every stored file that the ledger names, of those whose names start this way. */
    public Set<Blob> namesStarting(String prefix) {
        Object[] range = {prefix, prefix + "~"};
        return Set.copyOf(sql.column("""
                select blob from upload where blob between ? and ?
                union all select content_blob from version where content_blob between ? and ?
                union all select rejects_blob from version where rejects_blob between ? and ?""", Blob::new, range, range, range));
    }

    /** Those whose names start this way, each once. Open and interrupted uploads, and what retention has removed, are left out. */
    public List<StoredFile> starting(String prefix) {
        Object[] range = {prefix, prefix + "~"};
        String query = """
                select blob, bytes, sha256, folder || '/' || name from upload
                where blob between ? and ? and state = 'CLOSED'
                    and not exists (select 1 from version where version.id = version_id and removal is not null)
                union all
                select content_blob, content_bytes, content_sha256, path from version join file on file.id = file_id
                where content_blob between ? and ? and removal is null
                union all
                select rejects_blob, null, null, path || '.rejects' from version join file on file.id = file_id
                where rejects_blob between ? and ? and removal is null""";
        RowMapper<StoredFile> mapper = (row, number) -> new StoredFile(
                new Blob(row.getString(1)), Columns.number(row, "bytes"), row.getString(3), row.getString(4));
        Set<Blob> seen = new HashSet<>();
        return sql.list(query, mapper, range, range, range).stream()
                .filter(file -> seen.add(file.blob()))
                .toList();
    }
}
