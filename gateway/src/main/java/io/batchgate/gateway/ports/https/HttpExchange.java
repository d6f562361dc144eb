package io.batchgate.gateway.ports.https;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.gateway.intake.LivenessCheck;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request and its answer, for a thread that may wait. */
final class HttpExchange {
    private final ClientConnection caller;
    private final HttpRequest request;
    private final LivenessCheck liveness;
    private final HttpHeaders answerHeaders = new DefaultHttpHeaders()
            .set("Server", "Batchgate")
            .set("Cache-Control", "no-store")
            .set("X-Content-Type-Options", "nosniff");
    private boolean received;
    private boolean begun;
    private boolean keepAlive;
    private Outcome outcome = Outcome.OVER;

    /** What becomes of the connection. */
    enum Outcome {
        REUSABLE,
        STILL_SENDING,
        OVER
    }

    HttpExchange(ClientConnection caller, HttpRequest request, LivenessCheck liveness) {
        this.caller = caller;
        this.liveness = liveness;
        this.request = request;
        this.keepAlive = request.protocolVersion().equals(HttpVersion.HTTP_1_1) && HttpUtil.isKeepAlive(request);
    }

    HttpRequest request() {
        return request;
    }

    LivenessCheck liveness() {
        return liveness;
    }

    InetAddress client() {
        return caller.address();
    }

    /** All lines of a request's header, as one value. */
    @Nullable
    String header(String name) {
        List<String> values = request.headers().getAll(name);
        return values.isEmpty() ? null : String.join(", ", values);
    }

    boolean isHead() {
        return request.method().equals(HttpMethod.HEAD);
    }

    Outcome outcome() {
        return outcome;
    }

    /** Tells a client that waits for it to send its body. */
    void invite() throws ClientConnection.Gone {
        if (HttpUtil.is100ContinueExpected(request)) {
            caller.send(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
    }

    /** The next bytes of the body, or null once all of it has come. */
    byte @Nullable [] receive() throws ClientConnection.Gone {
        if (received) {
            return null;
        }
        ClientConnection.Piece piece = caller.receive();
        received = piece.last();
        return piece.bytes();
    }

    HttpExchange with(String header, Object value) {
        answerHeaders.set(header, value);
        return this;
    }

    /** Ends the connection after the answer. */
    void dismiss() {
        keepAlive = false;
    }

    /** Answers in plain text. If another answer has begun, the connection ends instead, which the client notices. */
    void tell(HttpResponseStatus status, String text) throws ClientConnection.Gone {
        if (!begun) {
            answer(status, "text/plain; charset=utf-8", (text + "\n").getBytes(UTF_8));
        }
    }

    void answer(HttpResponseStatus status, String type, byte[] body) throws ClientConnection.Gone {
        begin(status, type, body.length);
        if (!isHead()) {
            send(body);
        }
        end();
    }

    void begin(HttpResponseStatus status, String type, long length) throws ClientConnection.Gone {
        begun = true;
        if (request.decoderResult().isSuccess()
                && !HttpUtil.isTransferEncodingChunked(request)
                && HttpUtil.getContentLength(request, 0L) == 0) {
            receive();
        }
        keepAlive &= received;
        if (!keepAlive) {
            with("Connection", "close");
        }
        with("Content-Type", type).with("Content-Length", length);
        caller.send(new DefaultHttpResponse(HttpVersion.HTTP_1_1, status, answerHeaders));
    }

    /** Takes the array over. */
    void send(byte[] bytes) throws ClientConnection.Gone {
        caller.send(new DefaultHttpContent(Unpooled.wrappedBuffer(bytes)));
    }

    void end() throws ClientConnection.Gone {
        caller.send(LastHttpContent.EMPTY_LAST_CONTENT);
        if (keepAlive) {
            outcome = Outcome.REUSABLE;
        } else if (!received) {
            outcome = Outcome.STILL_SENDING;
        }
    }
}
