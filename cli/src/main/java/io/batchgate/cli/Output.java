package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Json;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.io.PrintStream;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tools.jackson.core.JsonGenerator;

/**
 * Standard output or standard error, in a language. Every message is rendered here, with its field values. Control
 * characters are escaped, so that text from a file or a database cannot steer a terminal.
 *
 * @param stream for JSON and other bytes; given a message, it would print the form for logs
 */
record Output(PrintStream stream, Language language) {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    /** One line of text. The value is anything that can be a message's argument. */
    String render(Object value) {
        return escape(Message.from(value).render(language));
    }

    void println() {
        stream.println();
    }

    void println(Message message) {
        stream.println(render(message));
    }

    /** For a message that may have several lines. */
    void printLines(String prefix, Message message) {
        message.render(language).lines().forEach(line -> stream.println(prefix + escape(line.replace('\t', ' '))));
    }

    /** For text that is rendered already, or is the same in every language. */
    void printVerbatim(String line) {
        stream.println(line);
    }

    void printJson(Consumer<JsonGenerator> content) {
        try (JsonGenerator json = Json.indented(stream)) {
            content.accept(json);
            json.writeRaw('\n');
        }
    }

    void flush() {
        stream.flush();
    }

    private static String escape(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> String.format("\\\\x%02x", found.group().codePointAt(0)));
    }
}
