package io.batchgate.loader.spi;

import com.google.common.base.Suppliers;
import java.time.LocalDate;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file, on its way into one table.
 *
 * @param attemptId stays the same when the load is tried again, and is how it finds that it has committed before
 * @param digest gives the SHA-256. For a file that is still arriving, it can be asked only after the rows have been read.
 * @param constants the columns of the rows that have one value throughout. They are part of every key.
 * @param highestId the highest load id that the table's rows are known to have had, in any database; 0 if none is known
 * @param description the comment for a table that the load creates
 */
public record Load(
        String attemptId,
        String feed,
        String path,
        int version,
        Supplier<String> digest,
        LocalDate businessDate,
        TableName table,
        Map<String, String> constants,
        long highestId,
        @Nullable String description) {
    /** The name of a boolean column that rows for a merge or a history may have. A row in which it is true deletes its key. */
    public static final String DELETES = "etl$deletes";

    public Load(
            String attemptId,
            String feed,
            String path,
            int version,
            String sha256,
            LocalDate businessDate,
            TableName table,
            Map<String, String> constants,
            long highestId,
            @Nullable String description) {
        this(
                attemptId,
                feed,
                path,
                version,
                Suppliers.ofInstance(sha256),
                businessDate,
                table,
                constants,
                highestId,
                description);
    }

    public String sha256() {
        return digest.get();
    }
}
