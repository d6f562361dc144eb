package io.batchgate.loader.spi;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a query's result as it streams. */
public interface QuerySink {
    void columns(List<String> names) throws IOException;

    /** Takes the columns' types after their names, in the database's words. */
    default void types(List<String> types) {}

    /** Takes a row whose values are null, Boolean, an exact or finite Number, or else the database's own text. */
    void row(List<@Nullable Object> values) throws IOException;
}
