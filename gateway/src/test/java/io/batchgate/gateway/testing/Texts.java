package io.batchgate.gateway.testing;

import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.util.Collection;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** Renders messages with their field values, which {@code toString} would hide from a test that looks for a leak. */
public final class Texts {
    private Texts() {}

    public static String english(Message message) {
        return message == null ? null : message.render(Language.ENGLISH);
    }

    /** All that a record holds, at any depth. */
    public static String dump(Object value) {
        if (value instanceof Message message) {
            return english(message);
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(Texts::dump).toList().toString();
        }
        if (value instanceof Record) {
            return Stream.of(value.getClass().getRecordComponents())
                    .map(part -> part.getName() + "=" + dump(ReflectionSupport.invokeMethod(part.getAccessor(), value)))
                    .toList()
                    .toString();
        }
        return String.valueOf(value);
    }
}
