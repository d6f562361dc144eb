package io.batchgate.weeks.play;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** Gives each week empty databases of its own. */
public interface Server extends AutoCloseable {
    /** Takes the week's folder, and whether the week has outages. */
    Site open(Path folder, String name, boolean outages) throws IOException, SQLException;

    @Override
    default void close() {}
}
