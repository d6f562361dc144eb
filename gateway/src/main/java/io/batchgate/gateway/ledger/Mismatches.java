package io.batchgate.gateway.ledger;

import java.util.Optional;

/** The data that a control file has shown to be wrong, for each path. Only a control file that matches it clears it. */
public record Mismatches(LedgerSql sql) {
    /** Takes the digest of the version's content or, where it could not be unwrapped, of its upload. */
    public void record(Version version, String sha256) {
        clear(version.fileId(), sha256);
        String insert = "insert into mismatch (file_id, sha256, control_id, definition_id) values (?, ?, ?, ?)";
        sql.update(insert, version.fileId(), sha256, version.controlId(), version.definitionId());
    }

    public void clear(long fileId, String sha256) {
        sql.update("delete from mismatch where file_id = ? and sha256 = ?", fileId, sha256);
    }

    /** The control file that this data did not match. A feed that has since given up control files is rid of it. */
    public Optional<Long> controlOf(Version version, String contentSha256, String uploadSha256) {
        return sql.first(
                "select control_id from mismatch where file_id = ? and sha256 in (?, ?) and (definition_id = ? or ? = 1)",
                (row, number) -> row.getLong(1),
                version.fileId(),
                contentSha256,
                uploadSha256,
                version.definitionId(),
                version.controlId() != null);
    }
}
