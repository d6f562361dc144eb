package io.batchgate.gateway.ports.sftp;

import io.batchgate.gateway.intake.RefusedException;
import io.batchgate.gateway.intake.UploadHandle;
import io.batchgate.gateway.ports.tree.AccessControl;
import io.batchgate.gateway.ports.tree.Download;
import io.batchgate.gateway.ports.tree.Entry;
import io.batchgate.gateway.ports.tree.TreePath;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.sshd.common.util.buffer.Buffer;

/** What one SFTP channel has open. */
final class Handles implements AutoCloseable {
    static final int MOST = 256;

    private final AccessControl access;
    private final String system;
    /** One for each open handle, in no order. */
    private final Deque<AccessControl.Permit> places = new ArrayDeque<>();

    private final Map<Integer, Handle> open = new HashMap<>();
    private int next;

    sealed interface Handle {}

    record Writing(TreePath path, UploadHandle upload) implements Handle {}

    record Reading(Entry entry, Download content) implements Handle {}

    record Listing(Iterator<Entry> entries) implements Handle {}

    Handles(AccessControl access, String system) {
        this.access = access;
        this.system = system;
    }

    /** Opens and keeps a handle if there is room for one, and gives its name. */
    int add(IOSupplier<Handle> opener) throws IOException {
        if (open.size() >= MOST) {
            throw RefusedException.notAllowed(Message.of("sftp.too-many-open-files", MOST));
        }
        AccessControl.Permit place = access.holdOpen(system);
        int name = ++next;
        try {
            open.put(name, opener.get());
        } catch (IOException | RuntimeException e) {
            place.close();
            throw e;
        }
        places.push(place);
        return name;
    }

    <T extends Handle> T get(Buffer request, Class<T> kind) throws IOException {
        Handle handle = open.get(name(request));
        if (!kind.isInstance(handle)) {
            throw new MessageIOException(Message.of("sftp.wrong-handle-type"));
        }
        return kind.cast(handle);
    }

    Optional<UploadHandle> writing(TreePath path) {
        for (Handle handle : open.values()) {
            if (handle instanceof Writing writing && writing.path().equals(path)) {
                return Optional.of(writing.upload());
            }
        }
        return Optional.empty();
    }

    /** Lets a lone upload use the time until the next request. With several open, that would hold up the others. */
    void idle() {
        if (open.size() == 1 && open.values().iterator().next() instanceof Writing writing) {
            writing.upload().idle();
        }
    }

    /** Closes a handle at the client's request, which alone can finish an upload. */
    void finish(Buffer request) throws IOException {
        Handle handle = open.remove(name(request));
        if (handle == null) {
            throw new MessageIOException(Message.of("sftp.handle-not-open"));
        }
        places.pop().close();
        if (handle instanceof Writing writing) {
            writing.upload().finish();
        } else if (handle instanceof Reading reading) {
            reading.content().finish();
        }
    }

    /** Ends what the client left open. */
    @Override
    public void close() {
        places.forEach(AccessControl.Permit::close);
        for (Handle handle : open.values()) {
            if (handle instanceof Writing writing) {
                writing.upload().abort();
            } else if (handle instanceof Reading reading) {
                IOUtils.closeQuietly(reading.content());
            }
        }
    }

    private static int name(Buffer request) throws IOException {
        if (request.getInt() != Integer.BYTES) {
            throw new MessageIOException(Message.of("sftp.foreign-handle"));
        }
        return request.getInt();
    }
}
