package io.batchgate.validator.keys;

import static java.util.Objects.requireNonNull;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Blocks of bytes on disk. The file is made when first needed, and is gone once closed. */
final class ScratchFile implements Closeable {
    static final int BLOCK = 16 * 1024;

    private final Path folder;
    private final Deque<Integer> freeBlocks = new ArrayDeque<>();
    private @Nullable FileChannel channel;
    private int blocks;

    ScratchFile(Path folder) {
        this.folder = folder;
    }

    /** Stores a block, and returns its number. */
    int put(byte[] block) throws IOException {
        if (channel == null) {
            channel = FileChannel.open(
                    Files.createTempFile(folder, "keys-", ".tmp"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        int number = freeBlocks.isEmpty() ? blocks++ : freeBlocks.pop();
        ByteBuffer bytes = ByteBuffer.wrap(block, 0, BLOCK);
        while (bytes.hasRemaining()) {
            channel.write(bytes, (long) number * BLOCK + bytes.position());
        }
        return number;
    }

    /** Reads a block, and frees its space for the next one. */
    void take(int number, byte[] block) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(block, 0, BLOCK);
        while (bytes.hasRemaining()) {
            if (requireNonNull(channel).read(bytes, (long) number * BLOCK + bytes.position()) < 0) {
                throw new MessageIOException(Message.of("validator.file.scratch-truncated", folder));
            }
        }
        freeBlocks.push(number);
    }

    @Override
    public void close() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }
}
