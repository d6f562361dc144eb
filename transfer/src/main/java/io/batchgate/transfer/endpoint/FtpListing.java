package io.batchgate.transfer.endpoint;

import io.batchgate.message.Message;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.net.ftp.FTPFile;
import org.apache.commons.net.ftp.FTPFileFilters;
import org.apache.commons.net.ftp.FTPReply;
import org.apache.commons.net.ftp.parser.ParserInitializationException;

/** Finds out what is on an FTP server, whose one reply for failure may mean missing or forbidden. Paths are absolute. */
final class FtpListing {
    private static final Pattern SELF_OR_PARENT = Pattern.compile("(?i)^(\\S*;)?type=[cp]dir;");
    private static final Pattern LINK = Pattern.compile("(?i)^(\\S*;)?type=OS\\.unix=s(ym)?link");

    private final FtpConnection ftp;
    private boolean acceptsOption = true;

    FtpListing(FtpConnection ftp) {
        this.ftp = ftp;
    }

    Optional<RemoteFile> find(String path) throws IOException {
        OptionalLong size = size(path);
        if (size.isPresent()) {
            return Optional.of(new RemoteFile(RemotePaths.name(path), false, size.getAsLong(), modified(path)));
        }
        if (path.equals("/")) {
            return Optional.of(new RemoteFile("", true, 0, Instant.EPOCH));
        }
        String folder = RemotePaths.parent(path);
        if (!enter(folder)) {
            return Optional.empty();
        }
        for (FTPFile entry : entries()) {
            if (entry.getName().equals(RemotePaths.name(path))) {
                if (!isPlain(entry)) {
                    throw EndpointErrors.link();
                }
                return Optional.of(describe(folder, entry));
            }
        }
        return Optional.empty();
    }

    List<RemoteFile> list(String folder) throws IOException {
        if (!enter(folder)) {
            throw new NoSuchFileException(folder);
        }
        List<RemoteFile> files = new ArrayList<>();
        for (FTPFile entry : entries()) {
            if (isPlain(entry)) {
                files.add(describe(folder, entry));
            }
        }
        return files;
    }

    OptionalLong size(String path) throws IOException {
        String size = ftp.getSize(path);
        return size != null && size.strip().matches("\\d{1,18}")
                ? OptionalLong.of(Long.parseLong(size.strip()))
                : OptionalLong.empty();
    }

    /** Returns false for a missing folder. Listing from inside keeps a name from being read as a pattern. */
    private boolean enter(String folder) throws IOException {
        if (ftp.changeWorkingDirectory(folder)) {
            return true;
        }
        DeclinedException declined = ftp.declined();
        if (find(folder).isPresent()) {
            throw declined;
        }
        return false;
    }

    private List<FTPFile> entries() throws IOException {
        FTPFile[] entries;
        try {
            entries = isExact() ? exactEntries() : ftp.listFiles(null, FTPFileFilters.ALL);
        } catch (ParserInitializationException e) {
            throw new EndpointException(Message.of("transfer.ftp.unknown-listing-format"), e);
        }
        // The library mistakes a listing that failed for an empty one.
        ftp.require(FTPReply.isPositiveCompletion(ftp.getReplyCode()));
        if (Arrays.asList(entries).contains(null)) {
            throw new DeclinedException(Message.of("transfer.ftp.unreadable-listing"), null);
        }
        return Stream.of(entries)
                .filter(entry -> !SELF_OR_PARENT.matcher(entry.getRawListing()).find())
                .toList();
    }

    /** Some servers hide names with a leading dot unless given an option, which the others read as a folder. */
    private FTPFile[] exactEntries() throws IOException {
        if (acceptsOption) {
            FTPFile[] all = ftp.mlistDir("-a", FTPFileFilters.ALL);
            acceptsOption = !FTPReply.isNegativePermanent(ftp.getReplyCode());
            if (acceptsOption && all.length > 0) {
                return all;
            }
        }
        return ftp.mlistDir(null, FTPFileFilters.ALL);
    }

    private boolean isExact() throws IOException {
        return ftp.hasFeature("MLST");
    }

    private RemoteFile describe(String folder, FTPFile entry) throws IOException {
        // The older kind of listing has times to the minute, in a zone that it does not name.
        Instant modified = isExact() || entry.isDirectory()
                ? Objects.requireNonNullElse(entry.getTimestampInstant(), Instant.EPOCH)
                : modified(RemotePaths.join(folder, entry.getName()));
        return new RemoteFile(entry.getName(), entry.isDirectory(), Math.max(entry.getSize(), 0), modified);
    }

    private Instant modified(String path) throws IOException {
        return Objects.requireNonNullElse(ftp.mdtmInstant(FtpEndpoint.oneLine(path)), Instant.EPOCH);
    }

    private static boolean isPlain(FTPFile entry) {
        return (entry.isFile() || entry.isDirectory())
                && !LINK.matcher(entry.getRawListing()).find();
    }
}
