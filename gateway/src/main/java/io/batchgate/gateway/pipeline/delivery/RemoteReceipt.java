package io.batchgate.gateway.pipeline.delivery;

import io.batchgate.naming.FilePath;
import io.batchgate.transfer.endpoint.Endpoint;
import io.batchgate.transfer.endpoint.EndpointException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What another gateway says of a file that it was sent.
 *
 * @param note its problems or, failing those, its message
 * @param places the same problems by code and position alone, which may go into a log
 */
public record RemoteReceipt(String state, String sha256, String note, String places) {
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
            throw new EndpointException(
                    "the far receipt is not JSON; see whether the endpoint is a Batchgate gateway", e);
        }
        List<JsonNode> problems =
                receipt.path("problems").valueStream().limit(MOST_PROBLEMS).toList();
        String note = Stream.concat(
                        problems.stream().map(problem -> place(problem) + ": " + text(problem, "message")),
                        Stream.concat(Stream.of(receipt), receipt.path("steps").valueStream())
                                .map(part -> text(part, "message")))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("; "));
        return Optional.of(new RemoteReceipt(
                text(receipt, "state"),
                text(receipt, "sha256"),
                note,
                problems.stream().map(RemoteReceipt::place).collect(Collectors.joining("; "))));
    }

    public boolean isRejected() {
        return state.equals("rejected");
    }

    /** Whether the file has passed the far check, whatever became of its steps there. */
    public boolean isAccepted() {
        return List.of("accepted", "done", "failed").contains(state);
    }

    public boolean isFinal() {
        return List.of("rejected", "done", "failed").contains(state);
    }

    private static String place(JsonNode problem) {
        return text(problem, "code")
                + (problem.has("line") ? ", line " + text(problem, "line") : "")
                + (problem.has("column") ? ", column " + text(problem, "column") : "");
    }

    private static String text(JsonNode node, String name) {
        return node.path(name).asString("").replaceAll("\\p{Cc}", " ");
    }
}
