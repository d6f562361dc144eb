package io.batchgate.loader.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A short-lived Parquet file from which DuckDB reads rows. It is not fit for others to keep. Apache's own writer would bring
 * Hadoop, and an object for each value.
 */
public final class ParquetFile {
    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

    /** A row group waits on the heap until it is whole, and is the unit that DuckDB gives to a thread. */
    private static final long ROW_GROUP_BYTES = 8 << 20;

    /** A page has only about 10 KiB, which is too little for a system call of its own. */
    private static final int BUFFER_BYTES = 256 << 10;

    private final Path path;
    private final List<ParquetColumn> columns;
    private final OutputStream out;
    private final List<ThriftStruct> rowGroups = new ArrayList<>();
    private final List<ParquetPages> waiting = new ArrayList<>();
    private long waitingBytes;
    private long size;
    private long rows;

    /** The path must be new, or an empty file. */
    public ParquetFile(Path path, List<ParquetColumn> columns) throws IOException {
        this.path = path;
        this.columns = columns;
        // If a file was truncated, ext4 writes all of it to the disk when it is closed.
        this.out = new BufferedOutputStream(Files.newOutputStream(path, CREATE, WRITE), BUFFER_BYTES);
        write(MAGIC);
    }

    public Path path() {
        return path;
    }

    public long size() {
        return size;
    }

    public void add(ParquetPages batch) throws IOException {
        waiting.add(batch);
        waitingBytes += batch.pages().stream().mapToLong(page -> page.length).sum();
        if (waitingBytes >= ROW_GROUP_BYTES) {
            writeRowGroup();
        }
    }

    public void finish() throws IOException {
        if (!waiting.isEmpty()) {
            writeRowGroup();
        }
        List<ThriftStruct> schema = new ArrayList<>();
        schema.add(new ThriftStruct().text(4, "rows").int32(5, columns.size()));
        columns.forEach(column -> schema.add(column.schemaElement()));
        int formatVersion = 1;
        byte[] footer = new ThriftStruct()
                .int32(1, formatVersion)
                .structList(2, schema)
                .int64(3, rows)
                .structList(4, rowGroups)
                .toBytes();
        write(footer);
        write(ByteBuffer.allocate(Integer.BYTES)
                .putInt(Integer.reverseBytes(footer.length))
                .array());
        write(MAGIC);
        out.close();
    }

    public void delete() throws IOException {
        try {
            out.close();
        } finally {
            Files.deleteIfExists(path);
        }
    }

    private void writeRowGroup() throws IOException {
        long groupRows = waiting.stream().mapToLong(ParquetPages::rows).sum();
        List<ThriftStruct> chunks = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            long offset = size;
            for (ParquetPages batch : waiting) {
                write(batch.pages().get(column));
            }
            chunks.add(columns.get(column).chunk(offset, size - offset, groupRows));
        }
        rowGroups.add(
                new ThriftStruct().structList(1, chunks).int64(2, waitingBytes).int64(3, groupRows));
        rows += groupRows;
        waiting.clear();
        waitingBytes = 0;
    }

    private void write(byte[] bytes) throws IOException {
        out.write(bytes);
        size += bytes.length;
    }
}
