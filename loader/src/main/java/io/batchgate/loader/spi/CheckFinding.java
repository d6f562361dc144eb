package io.batchgate.loader.spi;

import io.batchgate.message.Message;
import java.util.List;

/**
 * One result of comparing a database with what a load needs.
 *
 * @param isDifference whether the load would fail. If not, it is only worth knowing.
 * @param statements the SQL with which a person puts it right
 */
public record CheckFinding(boolean isDifference, Message description, List<Message> statements) {
    public static CheckFinding difference(Message description) {
        return new CheckFinding(true, description, List.of());
    }

    public static CheckFinding note(Message description) {
        return new CheckFinding(false, description, List.of());
    }
}
