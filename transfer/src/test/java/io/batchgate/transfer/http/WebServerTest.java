package io.batchgate.transfer.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.batchgate.transfer.endpoint.Endpoint;
import io.batchgate.transfer.endpoint.EndpointException;
import io.batchgate.transfer.endpoint.EndpointSettings;
import io.batchgate.transfer.endpoint.RemoteFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Base64;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An {@code http} endpoint against the JDK's web server, which stands for servers both plain and faulty. */
class WebServerTest {
    private static final String CONTENT = "0123456789";
    private static final String LOGIN = "Basic " + Base64.getEncoder().encodeToString("hq:open sesame".getBytes(UTF_8));

    private HttpServer server;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", WebServerTest::answer);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"月报/a b+c.txt", "no-ranges", "moved"})
    void aFileIsDescribedAndReadFromAnyOffset(String path) throws IOException {
        try (Endpoint web = open("open sesame")) {
            RemoteFile file = web.stat(path).orElseThrow();
            assertThat(file.size()).isEqualTo(10);
            assertThat(file.modified()).isEqualTo("2019-06-20T10:00:00Z");
            assertThat(web.read(path, 0)).hasContent(CONTENT);
            assertThat(web.read(path, 4)).hasContent("456789");
        }
    }

    @Test
    void onlyAMissingFileIsMissing() throws IOException {
        try (Endpoint web = open("open sesame")) {
            assertThat(web.stat("missing")).isEmpty();
            assertThatThrownBy(() -> web.read("missing", 0)).isInstanceOf(NoSuchFileException.class);
            assertThatThrownBy(() -> web.stat("broken")).hasMessageContaining("HTTP 500");
            assertThatThrownBy(() -> web.read("truncated", 0).readAllBytes()).isInstanceOf(EndpointException.class);
            assertThatThrownBy(() -> web.list("")).hasMessageContaining("cannot be listed");
            assertThatThrownBy(() -> web.delete("moved")).hasMessageContaining("cannot be written to");
        }
    }

    @Test
    void thePasswordGoesNowhereElse() throws IOException {
        try (Endpoint web = open("open sesame")) {
            assertThatThrownBy(() -> web.read("elsewhere", 0))
                    .hasMessageContaining("redirects elsewhere to http://localhost:")
                    .hasMessageNotContaining("signature");
        }
        assertThatThrownBy(() -> open("wrong"))
                .hasMessageContaining("refused the login")
                .hasMessageNotContaining("wrong");
    }

    private Endpoint open(String password) throws IOException {
        URI url = URI.create("http://hq@127.0.0.1:" + server.getAddress().getPort() + "/out");
        return HttpEndpoint.open(
                new EndpointSettings("web", url, null, null, password, null, null, Duration.ofMinutes(1)));
    }

    private static void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!LOGIN.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                exchange.sendResponseHeaders(401, -1);
                return;
            }
            switch (exchange.getRequestURI().getPath()) {
                case "/out/月报/a b+c.txt" ->
                    send(exchange, exchange.getRequestHeaders().getFirst("Range"));
                case "/out/no-ranges" -> send(exchange, null);
                case "/out/moved" -> redirect(exchange, "no-ranges");
                case "/out/elsewhere" ->
                    redirect(
                            exchange,
                            "http://localhost:" + exchange.getLocalAddress().getPort() + "/out/no-ranges?signature");
                case "/out/broken" -> exchange.sendResponseHeaders(500, -1);
                case "/out/truncated" -> {
                    exchange.sendResponseHeaders(200, 100);
                    exchange.getResponseBody().write(CONTENT.getBytes(UTF_8));
                    exchange.getResponseBody().flush();
                    throw new IOException("the server drops the connection");
                }
                default -> exchange.sendResponseHeaders(404, -1);
            }
        }
    }

    private static void redirect(HttpExchange exchange, String location) throws IOException {
        exchange.getResponseHeaders().set("Location", location);
        exchange.sendResponseHeaders(302, -1);
    }

    private static void send(HttpExchange exchange, String range) throws IOException {
        exchange.getResponseHeaders().set("Last-Modified", "Thu, 20 Jun 2019 10:00:00 GMT");
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.getResponseHeaders().set("Content-Length", "10");
            exchange.sendResponseHeaders(200, -1);
            return;
        }
        int start = range == null ? 0 : Integer.parseInt(range.replaceAll("\\D", ""));
        if (range != null) {
            exchange.getResponseHeaders().set("Content-Range", "bytes " + start + "-9/10");
        }
        exchange.sendResponseHeaders(range == null ? 200 : 206, CONTENT.length() - start);
        exchange.getResponseBody().write(CONTENT.substring(start).getBytes(UTF_8));
    }
}
