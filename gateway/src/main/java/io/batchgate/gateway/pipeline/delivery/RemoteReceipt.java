package io.batchgate.gateway.pipeline.delivery;

import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.transfer.endpoint.Endpoint;
import io.batchgate.transfer.endpoint.EndpointException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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

    /** Empty if the endpoint has no receipt for the path, as a plain server never has. */
    public static Optional<RemoteReceipt> read(Endpoint endpoint, FilePath path) throws IOException {
        JsonNode receipt;
        try (InputStream json = endpoint.read("receipts/" + path + ".json", 0)) {
            receipt = JsonMapper.shared().readTree(json.readNBytes(LONGEST));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (JacksonException e) {
            throw new EndpointException(Message.of("pipeline.remote-receipt-invalid"), e);
        }
        // The remote gateway's words and column names may quote fields.
        Stream<Message> problems = receipt.path("problems")
                .valueStream()
                .limit(MOST_PROBLEMS)
                .map(problem -> Message.about(place(problem), Message.sensitive(text(problem, "message"))));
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

    /** Whether the file has passed the remote check, whatever became of its steps there. */
    public boolean isAccepted() {
        return List.of("accepted", "done", "failed").contains(state);
    }

    public boolean isFinal() {
        return List.of("rejected", "done", "failed").contains(state);
    }

    private static Message place(JsonNode problem) {
        List<Object> parts = new ArrayList<>(List.of(text(problem, "code")));
        if (problem.has("line")) {
            parts.add(Message.of("pipeline.line", text(problem, "line")));
        }
        if (problem.has("column")) {
            parts.add(Message.of("pipeline.column", Message.sensitive(text(problem, "column"))));
        }
        return Message.list(parts);
    }

    private static String text(JsonNode node, String name) {
        return node.path(name).asString("").replaceAll("\\p{Cc}", " ");
    }
}
