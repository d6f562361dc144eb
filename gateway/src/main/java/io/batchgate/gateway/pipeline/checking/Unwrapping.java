package io.batchgate.gateway.pipeline.checking;

import io.batchgate.gateway.config.Limits;
import io.batchgate.gateway.config.PgpKeys;
import io.batchgate.gateway.intake.RefusedException;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.batchgate.naming.Wrappers;
import io.batchgate.transfer.DamagedArchiveException;
import io.batchgate.transfer.Gzip;
import io.batchgate.transfer.archive.ArchiveLimitException;
import io.batchgate.transfer.archive.Members;
import io.batchgate.transfer.archive.Tar;
import io.batchgate.transfer.archive.Zip;
import io.batchgate.transfer.pgp.PgpRejection;
import io.batchgate.validator.RecordSizeGuard;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.Locale;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The removal of an upload's wrappers. They are proved only once the content has been read to its end. */
public record Unwrapping(
        Limits limits, @Nullable PgpKeys pgpKeys, Clock clock, IOFunction<InputStream, Submission.Bytes> scratch) {
    /** Hands the content to a reader, which reads all of it. */
    public <T> T read(Submission.Bytes upload, Wrappers wrappers, IOFunction<InputStream, T> reader)
            throws IOException {
        if (wrappers.compression() == Wrappers.Compression.ZIP) {
            Submission.Bytes archive = decrypted(upload, wrappers);
            return Zip.unwrap(archive.content()::open, archive.size(), limits.fileSize(), reader);
        }
        try (InputStream sent = upload.content().open();
                InputStream opened = capped(wrappers.encrypted() ? decrypt(sent) : sent)) {
            try {
                return reader.apply(wrappers.gzipped() ? capped(Gzip.unwrap(opened)) : opened);
            } catch (DamagedArchiveException e) {
                // Altered plaintext comes out before the integrity check fails, and that is the cause to name.
                IOUtils.consume(wrappers.encrypted() ? opened : InputStream.nullInputStream());
                throw e;
            }
        }
    }

    /** Adds each member of a tar or zip to {@code contents}. What that keeps counts only if this returns. */
    public void readBundle(Submission.Bytes upload, String name, BundleContents<?, ?> contents) throws IOException {
        Wrappers wrappers = Wrappers.ofEndings(name);
        Members members = new Members(limits.fileSize(), contents::addLink, contents::add);
        if (wrappers.compression() == Wrappers.Compression.ZIP) {
            Submission.Bytes archive = decrypted(upload, wrappers);
            Zip.read(archive.content()::open, archive.size(), members);
        } else {
            boolean tgz = Wrappers.strip(name).toLowerCase(Locale.ROOT).endsWith(".tgz");
            read(upload, tgz ? new Wrappers(Wrappers.Compression.GZIP, wrappers.encrypted()) : wrappers, archive -> {
                Tar.read(new BufferedInputStream(archive, 1 << 16), members);
                return true;
            });
        }
    }

    /** The problem with the upload that a failure stands for. Throws it again if it is the gateway's own. */
    public static Problem problemOf(IOException failure) throws IOException {
        if (failure instanceof RefusedException refusal) {
            return refusal.problem();
        }
        if (failure instanceof PgpRejection rejection) {
            return Problem.ofFile(
                    rejection.kind() == PgpRejection.Kind.SIGNATURE
                            ? ProblemCode.BAD_SIGNATURE
                            : ProblemCode.BAD_ENCRYPTION,
                    Message.from(failure));
        }
        if (failure instanceof DamagedArchiveException) {
            return Problem.ofFile(ProblemCode.BAD_ARCHIVE, Message.from(failure));
        }
        if (failure instanceof RecordSizeGuard.TooLongException || failure instanceof ArchiveLimitException) {
            return Problem.ofFile(ProblemCode.TOO_LARGE, Message.from(failure));
        }
        throw failure;
    }

    /** A zip is read from its end, so it has to be decrypted first. */
    private Submission.Bytes decrypted(Submission.Bytes upload, Wrappers wrappers) throws IOException {
        return wrappers.encrypted() ? read(upload, new Wrappers(Wrappers.Compression.NONE, true), scratch) : upload;
    }

    private InputStream decrypt(InputStream sent) throws IOException {
        if (pgpKeys == null) {
            throw new MessageIOException(Message.of("pipeline.pgp-key-removed"));
        }
        return pgpKeys.decrypt(sent, clock);
    }

    private InputStream capped(InputStream content) throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(content)
                .setMaxCount(limits.fileSize() + 1)
                .setOnMaxCount((max, count) -> {
                    throw RefusedException.contentTooLarge(limits.fileSize());
                })
                .get();
    }
}
