package io.batchgate.gateway.ledger;

import com.google.common.base.Preconditions;
import io.batchgate.message.Message;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * A message as the ledger stores it. Plain text stays as it is, which is all that format 1 wrote. Anything else is a
 * record separator and then JSON: a text is a string, and a code is an array that goes on with its arguments.
 */
final class MessageColumn {
    private static final String JSON = "\u001e";

    /** In place of a code. The value and its substitute follow. */
    private static final String SENSITIVE = "!";

    /** In a text of format 1, what follows this mark may quote a field. The migration to format 2 puts it in. */
    static final String VALUES_FOLLOW = "\u001f\u001e";

    private static final JsonFactory FACTORY = new JsonFactory();

    private MessageColumn() {}

    static String encode(Message message) {
        if (message instanceof Message.Text text && !text.text().contains(JSON)) {
            return text.text();
        }
        StringWriter stored = new StringWriter().append(JSON);
        try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), stored)) {
            write(json, message);
        }
        return stored.toString();
    }

    static Message decode(String stored) {
        if (stored.startsWith(JSON)) {
            try (JsonParser json = FACTORY.createParser(ObjectReadContext.empty(), stored.substring(JSON.length()))) {
                json.nextToken();
                return parse(json);
            } catch (JacksonException | IllegalArgumentException e) {
                // A command's output in format 1 may start with any character.
                return Message.from(stored);
            }
        }
        int mark = stored.indexOf(VALUES_FOLLOW);
        return mark < 0
                ? Message.from(stored)
                : Message.of(
                        "ledger.stored-text",
                        stored.substring(0, mark),
                        Message.sensitive(stored.substring(mark).replace(VALUES_FOLLOW, "")));
    }

    private static void write(JsonGenerator json, Message message) {
        if (message instanceof Message.Coded coded) {
            write(json, coded.code(), coded.arguments());
        } else if (message instanceof Message.Sensitive sensitive) {
            write(json, SENSITIVE, List.of(sensitive.value(), sensitive.substitute()));
        } else {
            json.writeString(message.toString());
        }
    }

    private static void write(JsonGenerator json, String code, List<Message> arguments) {
        json.writeStartArray().writeString(code);
        arguments.forEach(argument -> write(json, argument));
        json.writeEndArray();
    }

    private static Message parse(JsonParser json) {
        if (json.currentToken() == JsonToken.VALUE_STRING) {
            return Message.from(json.getString());
        }
        Preconditions.checkArgument(
                json.currentToken() == JsonToken.START_ARRAY && json.nextToken() == JsonToken.VALUE_STRING);
        String code = json.getString();
        List<Message> arguments = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            arguments.add(parse(json));
        }
        return code.equals(SENSITIVE) && arguments.size() == 2
                ? Message.sensitive(arguments.get(0), arguments.get(1))
                : new Message.Coded(code, List.copyOf(arguments));
    }
}
