package io.batchgate.admin.errors;

import io.batchgate.message.Message;
import io.batchgate.message.MessageRuntimeException;
import io.batchgate.naming.Parts;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A request that was not carried out, with the HTTP status and the message of its answer. */
public final class RequestException extends MessageRuntimeException {
    static final Message MALFORMED = Message.of("console.error.malformed");
    static final Message UNKNOWN_ADDRESS = Message.of("console.error.unknown-address");
    /** An exception's own message may quote a field, so it goes to the log only. */
    static final Message INTERNAL = Message.of("console.error.internal");

    private final int status;

    public RequestException(int status, Message message) {
        super(message);
        this.status = status;
    }

    public static RequestException notFound(Message message) {
        return new RequestException(404, message);
    }

    public static RequestException noFile(String name) {
        return notFound(Message.of("console.error.no-file", Parts.quote(name)));
    }

    public static RequestException noFeed(String id) {
        return notFound(Message.of("console.error.no-feed", Parts.quote(id)));
    }

    public static RequestException noJob(String id) {
        return notFound(Message.of("console.error.no-job", Parts.quote(id)));
    }

    public static RequestException badRequest(Message message) {
        return new RequestException(400, message);
    }

    public static int within(String name, int value, int least, int most) {
        if (value < least || value > most) {
            throw badRequest(Message.of("console.error.out-of-range", name, least, most));
        }
        return value;
    }

    public static <T> T required(String name, @Nullable T value) {
        if (value == null) {
            throw badRequest(Message.of("console.error.missing", name));
        }
        return value;
    }

    /** Why a request has reached the error page. Tomcat's own reasons are in English only, and are not shown. */
    public static RequestException of(HttpServletRequest request) {
        if (request.getAttribute(RequestException.class.getName()) instanceof RequestException sent) {
            return sent;
        }
        return request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer status
                ? new RequestException(status, status == 500 ? INTERNAL : MALFORMED)
                : notFound(UNKNOWN_ADDRESS);
    }

    public int status() {
        return status;
    }

    /** Has the error page answer the request. */
    public void send(HttpServletRequest request, HttpServletResponse response) throws IOException {
        request.setAttribute(RequestException.class.getName(), this);
        response.sendError(status);
    }
}
