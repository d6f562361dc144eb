package io.batchgate.validator.control;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.LayoutException;
import java.util.List;
import java.util.Set;

/**
 * How a feed's control files are written.
 *
 * @param suffix such as {@code .ok}; under {@code .sm3}, 64 hex digits are an SM3 digest
 * @param fields the order of a one-line control file's fields
 */
public record ControlSyntax(String suffix, List<Field> fields) {
    public static final ControlSyntax DEFAULT = new ControlSyntax(".ok", List.of(Field.NAME, Field.BYTES, Field.ROWS));

    public ControlSyntax {
        fields = List.copyOf(fields);
        if (Set.copyOf(fields).size() < fields.size()
                || !(fields.contains(Field.BYTES) || fields.contains(Field.ROWS))) {
            throw new LayoutException("fields", Message.of("validator.layout.control-fields"));
        }
    }

    public enum Field {
        NAME,
        BYTES,
        ROWS
    }
}
