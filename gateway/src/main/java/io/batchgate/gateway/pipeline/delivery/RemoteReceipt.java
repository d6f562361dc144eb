package io.batchgate.gateway.pipeline.delivery;

import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.transfer.endpoint.Endpoint;
import io.batchgate.transfer.endpoint.EndpointException;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.problem.ProblemCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What another gateway says of a file that it was sent.
 *
 * @param note its problems or, failing those, its message
 *
 */
public record RemoteReceipt(String state, String sha256, Message note) {
    private static final int LONGEST = 1 << 20;
    private static final int MOST_PROBLEMS = 5;

    /**
     * Empty if the endpoint has no receipt for the path, as a plain server never has.
     *
     * @param layout the file's own, whose column names are known to be no field values
     */
    public static Optional<RemoteReceipt> read(Endpoint endpoint, FilePath path, @Nullable Layout layout)
            throws IOException {
        JsonNode receipt;
        try (InputStream json = endpoint.read("receipts/" + path + ".json", 0)) {
            receipt = JsonMapper.shared().readTree(json.readNBytes(LONGEST));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (JacksonException e) {
            throw new EndpointException(Message.of("pipeline.remote-receipt-invalid"), e);
        }
        // The remote gateway's words and column names may quote fields.
        Stream<Message> problems =
                receipt.path("problems").valueStream().limit(MOST_PROBLEMS).map(problem -> describe(problem, layout));
        Stream<Message> messages = Stream.concat(
                        Stream.of(receipt), receipt.path("steps").valueStream())
                .map(part -> text(part, "message"))
                .filter(text -> !text.isEmpty())
                .map(Message::sensitive);
        return Optional.of(new RemoteReceipt(
                text(receipt, "state"),
                text(receipt, "sha256"),
                Message.clauses(Stream.concat(problems, messages).toList())));
    }

    public boolean isRejected() {
        return state.equals("rejected");
    }

    public boolean isHeld() {
        return state.equals("held");
    }

    /** Whether the file has passed the remote check, whatever became of its steps there. */
    public boolean isAccepted() {
        return List.of("accepted", "done", "failed").contains(state);
    }

    public boolean isFinal() {
        return List.of("rejected", "held", "done", "failed").contains(state);
    }

    private static Message describe(JsonNode problem, @Nullable Layout layout) {
        String code = text(problem, "code");
        Message place = Stream.of(ProblemCode.values())
                .filter(known -> known.toString().equals(code))
                .findFirst()
                .map(Message::from)
                .orElse(Message.from(code));
        if (problem.has("line")) {
            place = Message.of("pipeline.on-line", place, text(problem, "line"));
        }
        if (problem.has("column")) {
            String column = text(problem, "column");
            boolean declared = layout != null
                    && layout.columns().stream().anyMatch(each -> each.name().equals(column));
            place = Message.of("pipeline.in-column", place, declared ? column : Message.sensitive(column));
        }
        return Message.sensitive(Message.about(place, text(problem, "message")), place);
    }

    private static String text(JsonNode node, String name) {
        return node.path(name).asString("").replaceAll("\\p{Cc}", " ");
    }
}
