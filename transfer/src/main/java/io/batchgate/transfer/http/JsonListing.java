package io.batchgate.transfer.http;

import static com.google.common.base.Preconditions.checkArgument;

import io.batchgate.message.Message;
import io.batchgate.transfer.endpoint.EndpointErrors;
import io.batchgate.transfer.endpoint.EndpointException;
import io.batchgate.transfer.endpoint.RemoteFile;
import java.io.InputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Reads the JSON array that a gateway gives for a folder. */
final class JsonListing {
    private static final JsonFactory FACTORY = new JsonFactory();
    private static final Pattern ONE_SEGMENT = Pattern.compile("(?!\\.{1,2}$)[^/\\x00]+");

    private JsonListing() {}

    static List<RemoteFile> read(InputStream body, EndpointErrors errors) throws EndpointException {
        try (JsonParser json = FACTORY.createParser(ObjectReadContext.empty(), body)) {
            List<RemoteFile> files = new ArrayList<>();
            checkArgument(json.nextToken() == JsonToken.START_ARRAY);
            while (json.nextToken() == JsonToken.START_OBJECT) {
                files.add(file(json));
            }
            checkArgument(json.currentToken() == JsonToken.END_ARRAY && json.nextToken() == null);
            return files;
        } catch (JacksonException | IllegalArgumentException | DateTimeParseException e) {
            throw e.getCause() instanceof EndpointException network
                    ? network
                    : errors.failed(Message.of("transfer.http.unreadable-listing"));
        }
    }

    private static RemoteFile file(JsonParser json) {
        Map<String, String> values = new HashMap<>();
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            json.nextToken();
            values.put(name, json.getString());
            json.skipChildren();
        }
        String name = values.getOrDefault("name", "");
        checkArgument(ONE_SEGMENT.matcher(name).matches());
        return new RemoteFile(
                name,
                Boolean.parseBoolean(values.get("folder")),
                Long.parseLong(values.getOrDefault("size", "")),
                Instant.parse(values.getOrDefault("modified", "")));
    }
}
