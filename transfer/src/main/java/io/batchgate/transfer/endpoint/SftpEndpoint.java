package io.batchgate.transfer.endpoint;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.client.SftpClient.CloseableHandle;
import org.apache.sshd.sftp.client.SftpClient.DirEntry;
import org.apache.sshd.sftp.client.SftpClient.OpenMode;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** A folder on an SFTP server. */
record SftpEndpoint(SftpConnection sftp, String root) implements Endpoint {
    private static final String POSIX_RENAME = "posix-rename@openssh.com";

    static Endpoint open(EndpointSettings settings) throws IOException {
        return new SftpEndpoint(new SshLogin(settings).connect(), RemotePaths.root(settings.url()));
    }

    @Override
    public Optional<RemoteFile> stat(String path) throws IOException {
        Optional<Attributes> found = find(absolute(path));
        if (found.isPresent() && !isPlain(found.get())) {
            throw EndpointErrors.link();
        }
        return found.map(attributes -> describe(RemotePaths.name(path), attributes));
    }

    @Override
    public List<RemoteFile> list(String folder) throws IOException {
        List<RemoteFile> files = new ArrayList<>();
        try (CloseableHandle handle = sftp.openDir(absolute(folder))) {
            for (List<DirEntry> page = sftp.readDir(handle); page != null; page = sftp.readDir(handle)) {
                page.stream()
                        .filter(entry -> isPlain(entry.getAttributes()))
                        .forEach(entry -> files.add(describe(entry.getFilename(), entry.getAttributes())));
            }
        }
        return files;
    }

    @Override
    public InputStream read(String path, long offset) throws IOException {
        return new SftpDownload(sftp, sftp.open(absolute(path), OpenMode.Read), offset);
    }

    @Override
    public void write(String path, long offset, InputStream content, long count) throws IOException {
        Set<OpenMode> modes = offset == 0
                ? EnumSet.of(OpenMode.Write, OpenMode.Create, OpenMode.Truncate)
                : EnumSet.of(OpenMode.Write);
        CloseableHandle handle;
        try {
            handle = sftp.open(absolute(path), modes);
        } catch (SftpException e) {
            if (offset > 0 || !makeFolder(RemotePaths.parent(absolute(path)))) {
                throw e;
            }
            handle = sftp.open(absolute(path), modes);
        }
        new SftpUpload(sftp, handle, offset).send(content, count);
    }

    @Override
    public void rename(String from, String to) throws IOException {
        if (sftp.offers(POSIX_RENAME)) {
            Buffer request = SftpConnection.extension(POSIX_RENAME);
            request.putString(absolute(from));
            request.putString(absolute(to));
            sftp.confirm(sftp.send(SftpConstants.SSH_FXP_EXTENDED, request));
            return;
        }
        try {
            sftp.rename(absolute(from), absolute(to));
        } catch (SftpException e) {
            // The plain request does not replace a file.
            if (stat(from).isEmpty() || stat(to).isEmpty()) {
                throw e;
            }
            sftp.remove(absolute(to));
            sftp.rename(absolute(from), absolute(to));
        }
    }

    @Override
    public void delete(String path) throws IOException {
        try {
            sftp.remove(absolute(path));
        } catch (SftpException e) {
            Optional<Attributes> found = find(absolute(path));
            if (found.filter(Attributes::isDirectory).isPresent()) {
                sftp.rmdir(absolute(path));
            } else if (found.isPresent()) {
                throw e;
            }
        }
    }

    @Override
    public boolean setModified(String path, Instant time) throws IOException {
        try {
            // Version 3 sets both times or neither.
            FileTime both = FileTime.from(time);
            sftp.setStat(absolute(path), new Attributes().accessTime(both).modifyTime(both));
            return true;
        } catch (SftpException e) {
            if (e.getStatus() == SftpConstants.SSH_FX_NO_SUCH_FILE) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public void close() {
        sftp.close();
    }

    /** Returns whether the folder was missing. */
    private boolean makeFolder(String folder) throws IOException {
        if (folder.equals("/") || find(folder).isPresent()) {
            return false;
        }
        makeFolder(RemotePaths.parent(folder));
        try {
            sftp.mkdir(folder);
        } catch (SftpException e) {
            // Another connection may just have made it.
            if (find(folder).isEmpty()) {
                throw e;
            }
        }
        return true;
    }

    private Optional<Attributes> find(String absolute) throws IOException {
        try {
            return Optional.of(absolute.equals(root) ? sftp.stat(absolute) : sftp.lstat(absolute));
        } catch (SftpException e) {
            if (e.getStatus() == SftpConstants.SSH_FX_NO_SUCH_FILE) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private String absolute(String path) {
        return RemotePaths.join(root, path);
    }

    /** Some servers give no type for a file. */
    private static boolean isPlain(Attributes found) {
        return found.isRegularFile() || found.isDirectory() || (found.getPermissions() & SftpConstants.S_IFMT) == 0;
    }

    private static RemoteFile describe(String name, Attributes found) {
        FileTime modified = found.getModifyTime();
        return new RemoteFile(
                name, found.isDirectory(), found.getSize(), modified == null ? Instant.EPOCH : modified.toInstant());
    }
}
