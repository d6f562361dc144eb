package io.batchgate.validator.write;

import io.batchgate.validator.layout.Column;

/** Why a field cannot be written. The reason never holds the value. */
final class Refusal extends Exception {
    private final Column column;

    Refusal(Column column, String reason) {
        super(reason);
        this.column = column;
    }

    UnwritableException at(String place) {
        return new UnwritableException(
                "Cannot write " + place + ", column " + column.name() + ": " + getMessage() + ".");
    }
}
