package io.batchgate.validator.control;

import java.util.List;

/**
 * How a feed's control files are written.
 *
 * @param suffix such as {@code .ok}; under {@code .sm3}, 64 hex digits are an SM3 digest
 * @param fields the order of a one-line control file's fields
 */
public record ControlSyntax(String suffix, List<Field> fields) {
    public static final ControlSyntax DEFAULT = new ControlSyntax(".ok", List.of(Field.NAME, Field.BYTES, Field.ROWS));

    public enum Field {
        NAME,
        BYTES,
        ROWS
    }
}
