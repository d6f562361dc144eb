package io.batchgate.transfer.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.batchgate.message.InvalidValueException;
import io.batchgate.message.MessageIOException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class HttpCallTest {

    private static final Duration LONG = Duration.ofMinutes(1);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final CountDownLatch disconnected = new CountDownLatch(1);
    private HttpServer server;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
        threads.shutdownNow();
    }

    @Test
    void sendsTheRequestAndReturnsTheResponse() throws Exception {
        assertThat(HttpCall.send("PATCH", url("/echo?a=月"), Map.of("X-Name", "é x"), "月报".getBytes(UTF_8), LONG))
                .isEqualTo(new HttpCall.Response(200, "é x 月报"));
        assertThat(requests).containsExactly("PATCH /echo?a=%E6%9C%88");
        assertThat(get(url("/long"), LONG).body()).hasSize(64 << 10);
    }

    @ParameterizedTest
    @ValueSource(ints = {204, 302, 401, 429, 503})
    void neitherRedirectsNorRetries(int status) throws Exception {
        assertThat(get(url("/" + status), LONG)).isEqualTo(new HttpCall.Response(status, ""));
        assertThat(requests).hasSize(1);
    }

    @Test
    void theTimeoutCoversABodyThatTrickles() throws Exception {
        assertThatThrownBy(() -> get(url("/trickle"), Duration.ofSeconds(3)))
                .isInstanceOf(HttpCall.TimedOutException.class)
                .hasMessage("the request to 127.0.0.1 did not finish within 3 s");
        disconnected.await();
    }

    @Test
    void anInterruptEndsTheCall() throws Exception {
        Thread caller = Thread.currentThread();
        server.createContext("/interrupt", exchange -> {
            caller.interrupt();
            trickle(exchange);
        });
        assertThatThrownBy(() -> get(url("/interrupt"), LONG)).isInstanceOf(InterruptedException.class);
        disconnected.await();
    }

    @Test
    void aFailureShowsOnlyTheHostAndPort() throws Exception {
        URI url;
        try (ServerSocket echo = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            url = URI.create("http://secret@127.0.0.1:" + echo.getLocalPort() + "/secret?secret");
            Future<?> echoing = threads.submit(() -> {
                try (Socket socket = echo.accept()) {
                    socket.getOutputStream().write("HTTP/1.1 /secret?secret\r\n\r\n".getBytes(ISO_8859_1));
                    return socket.getInputStream().read(new byte[1000]);
                }
            });
            assertFailure(url, "the connection to 127.0.0.1:" + url.getPort() + " was lost");
            echoing.cancel(true);
        }
        assertFailure(url, "127.0.0.1:" + url.getPort() + " cannot be reached (");
    }

    @Test
    void usesTheProxyOfTheJvm() throws Exception {
        ProxySelector usual = ProxySelector.getDefault();
        ProxySelector.setDefault(ProxySelector.of(server.getAddress()));
        try {
            get(url("/204"), LONG);
        } finally {
            ProxySelector.setDefault(usual);
        }
        assertThat(requests)
                .containsExactly("GET http://127.0.0.1:" + server.getAddress().getPort() + "/204");
    }

    @Test
    void sendsNothingThatIsNotValid() {
        for (String value :
                List.of("secret\r\nX: y", "secret\n", "secret\0", "secret\u007f", "secret\u0085", "secret月")) {
            assertThatThrownBy(() -> HttpCall.send("GET", url("/204"), Map.of("X", value), new byte[0], LONG))
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageNotContaining("secret");
        }
        for (String name : List.of("", "a b", "a:", "host", "Content-Length", "Transfer-Encoding")) {
            assertThatThrownBy(() -> HttpCall.requireValidHeader(name, "x")).isInstanceOf(InvalidValueException.class);
        }
        for (String url : List.of("ftp://127.0.0.1:" + server.getAddress().getPort(), "http:///secret", "/secret")) {
            assertThatThrownBy(() -> get(URI.create(url), LONG)).isInstanceOf(InvalidValueException.class);
        }
        assertThat(requests).isEmpty();
    }

    private static void assertFailure(URI url, String start) {
        assertThatThrownBy(() -> get(url, LONG))
                .isExactlyInstanceOf(MessageIOException.class)
                .hasMessageStartingWith(start)
                .satisfies(failure ->
                        assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain("secret"));
    }

    private static HttpCall.Response get(URI url, Duration timeout) throws IOException, InterruptedException {
        return HttpCall.send("GET", url, Map.of(), new byte[0], timeout);
    }

    private URI url(String path) {
        return URI.create("http://user@127.0.0.1:" + server.getAddress().getPort() + path);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
            String path = exchange.getRequestURI().getPath();
            switch (path) {
                case "/echo" ->
                    send(
                            exchange,
                            exchange.getRequestHeaders().getFirst("X-Name") + " "
                                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                case "/long" -> send(exchange, "x".repeat(200_000));
                case "/trickle" -> trickle(exchange);
                default -> {
                    exchange.getResponseHeaders().set("Location", "/echo");
                    exchange.sendResponseHeaders(Integer.parseInt(path.substring(1)), -1);
                }
            }
        }
    }

    private static void send(HttpExchange exchange, String body) throws IOException {
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
    }

    private void trickle(HttpExchange exchange) {
        try {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write('x');
                exchange.getResponseBody().flush();
                Thread.sleep(50);
            }
        } catch (IOException | InterruptedException e) {
            disconnected.countDown();
        }
    }
}
