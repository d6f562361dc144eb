package io.batchgate.gateway.ports.isolation;

import com.google.common.net.PercentEscaper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;

/** Every method of the HTTPS port. */
record HttpsProbes(HttpClient client, int port, String token) {
    private static final PercentEscaper ESCAPER = new PercentEscaper("/._-~*'", false);

    /** Takes an upload of the system's own, as the other end of moves. */
    List<Probe> all(String own) {
        return List.of(
                new Probe("GET", false, path -> ask("GET", path)),
                new Probe("HEAD", false, path -> ask("HEAD", path)),
                new Probe("DELETE", false, path -> ask("DELETE", path)),
                new Probe("PUT", true, path -> ask("PUT", path)),
                new Probe("resumed PUT", true, path -> ask("PUT", path, "Content-Range", "bytes */2")),
                new Probe("MOVE from", false, path -> ask("MOVE", path, "Destination", target(own))),
                new Probe("MOVE to", true, path -> ask("MOVE", own, "Destination", target(path))));
    }

    String ask(String method, String path, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + target(path)))
                .version(HttpClient.Version.HTTP_1_1)
                .method(method, HttpRequest.BodyPublishers.ofString(""))
                .header("Authorization", "Bearer " + token);
        if (headers.length > 0) {
            request.headers(headers);
        }
        HttpResponse<String> answer = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return answer.statusCode() + " " + answer.body().replaceAll("\"modified\":\"[^\"]+\"", "");
    }

    /** What is percent-encoded already stays so, for the port to decode. */
    private static String target(String path) {
        return "/" + ESCAPER.escape(path).replaceAll("%25(\\p{XDigit}{2})", "%$1");
    }
}
