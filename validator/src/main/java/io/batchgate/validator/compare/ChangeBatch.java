package io.batchgate.validator.compare;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.batchgate.validator.keys.ChangeFinder;
import io.batchgate.validator.keys.KeyEntries;
import io.batchgate.validator.keys.Spill;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.value.Cells;
import java.io.IOException;
import java.util.Arrays;

/** Some rows of a difference, with the letter of each change as the first column. Its buffers are reused. */
final class ChangeBatch implements RowBatch {
    private static final int MAX_BYTES = 128 * 1024;
    private static final int MAX_CELLS = 32 * 1024;

    /** In the order of {@link ChangeFinder.Change}, and with the spare word that a parsed batch's text has. */
    private static final byte[] LETTERS = Arrays.copyOf("IUD".getBytes(US_ASCII), 2 * Long.BYTES);

    private final RowCodec codec;
    private final Buffer entries = new Buffer();
    private final byte[] changes;
    private final Cells[] cells;
    private int size;

    ChangeBatch(RowCodec codec) {
        this.codec = codec;
        this.changes = new byte[1 + MAX_CELLS / (codec.columns() + 1)];
        this.cells = new Cells[codec.columns()];
        Arrays.setAll(cells, column -> codec.newCells(column, entries, changes.length));
    }

    /** Takes the next entries. */
    void fill(Spill.Reader source) throws IOException {
        entries.setLength(0);
        for (size = 0; source.hasNext() && size < changes.length && entries.length() < MAX_BYTES; size++) {
            KeyEntries.read(source, entries);
        }
    }

    /** Turns the entries into values. */
    void decode() {
        for (int row = 0, entry = 0; row < size; row++, entry = KeyEntries.end(entries, entry)) {
            changes[row] = switch (ChangeFinder.changeOf(entries, entry)) {
                case INSERT -> 0;
                case UPDATE -> 1;
                case DELETE -> 2;
            };
            codec.decode(entries, entry, cells, row);
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isNull(int column, int row) {
        return column > 0 && cells[column - 1].isNull(row);
    }

    @Override
    public long value(int column, int row) {
        return column == 0 ? 0 : cells[column - 1].value(row);
    }

    @Override
    public long highBits(int column, int row) {
        return column == 0 ? 0 : cells[column - 1].highBits(row);
    }

    @Override
    public byte[] utf8(int column) {
        return column == 0 ? LETTERS : entries.array();
    }

    @Override
    public int textStart(int column, int row) {
        return column == 0 ? changes[row] : cells[column - 1].textStart(row);
    }

    @Override
    public int textLength(int column, int row) {
        return column == 0 ? 1 : cells[column - 1].textLength(row);
    }
}
