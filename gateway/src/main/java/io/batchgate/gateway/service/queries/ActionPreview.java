package io.batchgate.gateway.service.queries;

import io.batchgate.gateway.service.commands.Precondition;
import io.batchgate.message.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an action would affect, for an operator to confirm.
 *
 * @param seen the state of the file that this describes
 */
public record ActionPreview(List<Line> lines, Precondition seen) {

    public static final ActionPreview NONE = new ActionPreview(List.of(), Precondition.NONE);

    /**
     * What happens for one target.
     *
     * @param effect names the versions and their rows; null if no date is chosen yet
     * @param steps the tables, commands and endpoints that it reaches
     */
    public record Line(String target, @Nullable Message effect, List<Message> steps) {}
}
