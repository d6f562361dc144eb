package io.batchgate.gateway.ports.isolation;

import static org.apache.sshd.sftp.common.SftpConstants.*;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.sftp.client.RawSftpClient;
import org.apache.sshd.sftp.client.SftpClient;

/** Every SFTP request and known extension, as packets, since a client would refuse to send many of them. */
record SftpProbes(SftpClient sftp) {
    /** Those that the gateway does not offer. */
    static final List<String> EXTENSIONS = List.of(
            "copy-data",
            "copy-file",
            "check-file",
            "check-file-name",
            "check-file-handle",
            "md5-hash",
            "md5-hash-handle",
            "space-available",
            "home-directory",
            "version-select",
            "hardlink@openssh.com",
            "statvfs@openssh.com",
            "fstatvfs@openssh.com",
            "lsetstat@openssh.com",
            "expand-path@openssh.com",
            "users-groups-by-id@openssh.com");

    /** Takes an upload of the system's own, as the other end of renames and links. */
    List<Probe> all(String own) {
        List<Probe> probes = new ArrayList<>();
        for (int number = SSH_FXP_OPEN; number <= SSH_FXP_UNBLOCK; number++) {
            int type = number;
            probes.add(new Probe("type " + type, false, path -> ask(type, path, 0, 0, 0)));
        }
        for (int mode : List.of(0, SSH_FXF_TRUNC, SSH_FXF_APPEND, SSH_FXF_EXCL)) {
            int flags = SSH_FXF_READ | SSH_FXF_WRITE | SSH_FXF_CREAT | mode;
            probes.add(new Probe("open " + flags, true, path -> ask(SSH_FXP_OPEN, path, flags, 0)));
        }
        probes.add(new Probe("truncate", false, path -> ask(SSH_FXP_SETSTAT, path, SSH_FILEXFER_ATTR_SIZE, 0, 0)));
        probes.add(new Probe("touch", false, path -> ask(SSH_FXP_SETSTAT, path, SSH_FILEXFER_ATTR_ACMODTIME, 1, 1)));
        for (int type : List.of(SSH_FXP_RENAME, SSH_FXP_SYMLINK, SSH_FXP_LINK)) {
            probes.add(new Probe("type " + type + " from", false, path -> ask(type, path, own, 0)));
            probes.add(new Probe("type " + type + " to", true, path -> ask(type, own, path, 0)));
        }
        String rename = "posix-rename@openssh.com";
        probes.add(new Probe(rename + " from", false, path -> ask(SSH_FXP_EXTENDED, rename, path, own)));
        probes.add(new Probe(rename + " to", true, path -> ask(SSH_FXP_EXTENDED, rename, own, path)));
        for (String name : EXTENSIONS) {
            probes.add(new Probe(name, false, path -> ask(SSH_FXP_EXTENDED, name, path, own)));
        }
        return probes;
    }

    /** Fields are strings, integers and handles. A handle that comes back is listed, if it is a folder's, and closed. */
    String ask(int type, Object... fields) throws IOException {
        Buffer request = new ByteArrayBuffer();
        for (Object field : fields) {
            if (field instanceof Integer number) {
                request.putInt(number);
            } else if (field instanceof byte[] handle) {
                request.putBytes(handle);
            } else {
                request.putString((String) field);
            }
        }
        RawSftpClient raw = (RawSftpClient) sftp;
        int id = raw.send(type, request);
        Buffer reply = raw.receive(id);
        reply.getInt();
        int kind = reply.getUByte();
        reply.getInt();
        return switch (kind) {
            case SSH_FXP_STATUS -> "status " + reply.getInt() + " " + reply.getString();
            case SSH_FXP_ATTRS -> "attributes " + reply.getInt() + " " + reply.getLong();
            case SSH_FXP_NAME -> "names " + names(reply);
            case SSH_FXP_HANDLE -> opened(type, reply.getBytes());
            default -> "reply " + kind;
        };
    }

    private String opened(int type, byte[] handle) throws IOException {
        String listing = type == SSH_FXP_OPENDIR ? ask(SSH_FXP_READDIR, (Object) handle) : "";
        return "handle " + listing + " " + ask(SSH_FXP_CLOSE, (Object) handle);
    }

    private static List<String> names(Buffer reply) {
        List<String> names = new ArrayList<>();
        for (int left = reply.getInt(); left > 0; left--) {
            names.add(reply.getString());
            reply.getString();
            if (reply.getInt() != 0) {
                // Size, mode and two times.
                reply.rpos(reply.rpos() + Long.BYTES + 3 * Integer.BYTES);
            }
        }
        return names;
    }
}
