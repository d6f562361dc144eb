package io.batchgate.gateway.ports.sftp;

import static org.apache.sshd.sftp.common.SftpConstants.SSH_FILEXFER_ATTR_ACMODTIME;
import static org.apache.sshd.sftp.common.SftpConstants.SSH_FILEXFER_ATTR_PERMISSIONS;
import static org.apache.sshd.sftp.common.SftpConstants.SSH_FILEXFER_ATTR_SIZE;
import static org.apache.sshd.sftp.common.SftpConstants.SSH_FILEXFER_ATTR_UIDGID;
import static org.apache.sshd.sftp.common.SftpConstants.S_IFDIR;
import static org.apache.sshd.sftp.common.SftpConstants.S_IFREG;

import io.batchgate.gateway.intake.UploadHandle;
import io.batchgate.gateway.ports.tree.Entry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.apache.sshd.common.util.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/** The attributes of SFTP version 3 that a client can set. Modes and owners are accepted and ignored. */
record Attributes(@Nullable Long size, @Nullable Instant modified) {
    private static final int FOLDER_MODE = S_IFDIR | 0b111_101_000;
    private static final int FILE_MODE = S_IFREG | 0b110_100_000;
    private static final DateTimeFormatter RECENT = DateTimeFormatter.ofPattern("MMM ppd HH:mm", Locale.ENGLISH);
    private static final DateTimeFormatter OLD = DateTimeFormatter.ofPattern("MMM ppd  yyyy", Locale.ENGLISH);

    static Attributes read(Buffer request) {
        int flags = request.getInt();
        Long size = (flags & SSH_FILEXFER_ATTR_SIZE) == 0 ? null : request.getLong();
        if ((flags & SSH_FILEXFER_ATTR_UIDGID) != 0) {
            request.getLong();
        }
        if ((flags & SSH_FILEXFER_ATTR_PERMISSIONS) != 0) {
            request.getInt();
        }
        if ((flags & SSH_FILEXFER_ATTR_ACMODTIME) == 0) {
            return new Attributes(size, null);
        }
        request.getUInt();
        return new Attributes(size, Instant.ofEpochSecond(request.getUInt()));
    }

    static void write(Buffer reply, boolean folder, long size, Instant modified) {
        reply.putInt(SSH_FILEXFER_ATTR_SIZE | SSH_FILEXFER_ATTR_PERMISSIONS | SSH_FILEXFER_ATTR_ACMODTIME);
        reply.putLong(size);
        reply.putInt(folder ? FOLDER_MODE : FILE_MODE);
        reply.putUInt(modified.getEpochSecond());
        reply.putUInt(modified.getEpochSecond());
    }

    /** The line of {@code ls -l}, which some clients parse. */
    static String longName(Entry entry, String owner, Clock clock) {
        boolean recent =
                Duration.between(entry.modified(), clock.instant()).abs().toDays() < 180;
        return String.format(
                Locale.ROOT,
                "%s   1 %-8s %-8s %12d %s %s",
                entry.isFolder() ? "drwxr-x---" : "-rw-r-----",
                owner,
                owner,
                entry.size(),
                (recent ? RECENT : OLD).format(entry.modified().atZone(clock.getZone())),
                entry.name());
    }

    void applyTo(UploadHandle upload) throws IOException {
        if (size != null) {
            upload.setSize(unsigned(size));
        }
        if (modified != null) {
            upload.setModified(modified);
        }
    }

    /** A number past the largest long is past every limit. */
    static long unsigned(long number) {
        return number < 0 ? Long.MAX_VALUE : number;
    }
}
