package io.batchgate.weeks.play;

import io.batchgate.weeks.story.Row;
import java.io.Closeable;
import java.util.List;

/** One database, as its owner uses it. */
public interface Site extends Closeable {
    /** Its entry under {@code databases}. */
    String settings();

    void execute(String sql) throws Exception;

    List<Row> query(String sql) throws Exception;

    /** An SQL expression for the schema that its tables are in. */
    String schema();

    /** Keeps the gateway out, or lets it in again. */
    void setReachable(boolean reachable) throws Exception;
}
