package io.batchgate.transfer.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.net.UrlEscapers;
import io.batchgate.transfer.endpoint.EndpointException;
import io.batchgate.transfer.endpoint.EndpointSettings;
import io.batchgate.transfer.endpoint.Trust;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.Base64;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.io.HttpClientConnectionManager;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.HttpsSupport;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.MonitoringResponseOutOfOrderStrategy;
import org.apache.hc.core5.http.ssl.TLS;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Sends requests, with the endpoint's credentials, to its server and to no other. */
final class WebClient implements Closeable {
    private static final int MOST_REDIRECTS = 5;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    /** How often an upload looks for an early answer, such as that the disk is full. Each look takes a millisecond. */
    private static final long LOOK_INTERVAL = 2 << 20;

    private final HttpHost server;
    private final String base;
    private final @Nullable String authorization;
    private final Faults faults;
    private final CloseableHttpClient client;

    WebClient(EndpointSettings settings) throws IOException {
        URI url = settings.url();
        server = withPort(settings.kind() == EndpointSettings.Kind.HTTP ? "http" : "https", url);
        base = url.getRawPath().replaceFirst("/+$", "");
        authorization = authorization(settings);
        faults = new Faults(settings, server.toHostString());
        Timeout timeout = Timeout.of(settings.timeout());
        client = HttpClients.custom()
                .setConnectionManager(connections(settings, timeout))
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setConnectionRequestTimeout(timeout)
                        .setAuthenticationEnabled(false)
                        .setProtocolUpgradeEnabled(false)
                        .build())
                .setRoutePlanner(new DefaultRoutePlanner(null))
                .setUserAgent("Batchgate")
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableContentCompression()
                .disableCookieManagement()
                .build();
    }

    Faults faults() {
        return faults;
    }

    URI root() {
        return URI.create(server.toURI() + "/");
    }

    URI locate(String path) throws EndpointException {
        // A server on Windows takes a backslash for a slash.
        if (Splitter.on('/').splitToStream(path.replace('\\', '/')).anyMatch(".."::equals)) {
            throw faults.declined("was not asked for " + path + ": a path must lie inside the endpoint's folder");
        }
        return URI.create(server.toURI() + base + "/"
                + Splitter.on('/')
                        .splitToStream(path)
                        .map(segment -> UrlEscapers.urlFormParameterEscaper()
                                .escape(segment)
                                .replace("+", "%20"))
                        .collect(Collectors.joining("/")));
    }

    HttpUriRequestBase request(String method, URI target) {
        HttpUriRequestBase request = new HttpUriRequestBase(method, target);
        request.setHeader("Accept-Encoding", "identity");
        if (authorization != null) {
            request.setHeader("Authorization", authorization);
        }
        return request;
    }

    Answer send(HttpUriRequestBase request) throws EndpointException {
        try {
            return new Answer(request, client.executeOpen(server, request, null), faults);
        } catch (IOException e) {
            throw faults.of(e);
        }
    }

    /** Sends a GET or HEAD, and follows redirects within the server. */
    Answer fetch(String method, String path, long offset) throws EndpointException {
        URI target = locate(path);
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            HttpUriRequestBase request = request(method, target);
            if (offset > 0) {
                request.setHeader("Range", "bytes=" + offset + "-");
            }
            Answer answer = send(request);
            String location = answer.header("Location");
            if (location == null || !REDIRECTS.contains(answer.status())) {
                return answer;
            }
            answer.close();
            target = follow(target, location, path);
        }
        throw faults.declined("redirects " + path + " in a circle; check 'url'");
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
    }

    private URI follow(URI from, String location, String path) throws EndpointException {
        try {
            URI target = from.resolve(location);
            if (target.getHost() != null && target.getUserInfo() == null) {
                HttpHost other = withPort(target.getScheme(), target);
                if (other.equals(server)) {
                    return target;
                }
                // The rest of the address may hold a signature.
                throw faults.declined(
                        "redirects " + path + " to " + other.toURI() + "; if you trust that server, put it in 'url'");
            }
        } catch (IllegalArgumentException e) {
            throw faults.declined("redirects " + path + " to something that is no URL; tell its operator");
        }
        throw faults.declined("redirects " + path + " to an address that cannot be followed; tell its operator");
    }

    private static HttpHost withPort(String scheme, URI url) {
        int usual = scheme.equalsIgnoreCase("http") ? 80 : 443;
        return new HttpHost(
                scheme, url.getHost().replaceAll("[\\[\\]]", ""), url.getPort() < 0 ? usual : url.getPort());
    }

    private static @Nullable String authorization(EndpointSettings settings) {
        if (settings.token() != null) {
            return "Bearer " + settings.token().strip();
        }
        String user = settings.url().getUserInfo();
        if (user == null) {
            return null;
        }
        String login = user + ":" + Objects.requireNonNullElse(settings.password(), "");
        return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    }

    private static HttpClientConnectionManager connections(EndpointSettings settings, Timeout timeout)
            throws IOException {
        return PoolingHttpClientConnectionManagerBuilder.create()
                .setTlsSocketStrategy(new DefaultClientTlsStrategy(
                        Trust.context(settings.ca()),
                        HostnameVerificationPolicy.BOTH,
                        HttpsSupport.getDefaultHostnameVerifier()))
                .setDefaultTlsConfig(TlsConfig.custom()
                        .setSupportedProtocols(TLS.V_1_3, TLS.V_1_2)
                        .setHandshakeTimeout(timeout)
                        .build())
                .setDefaultConnectionConfig(ConnectionConfig.custom()
                        .setConnectTimeout(timeout)
                        .setSocketTimeout(timeout)
                        .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                        .build())
                .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                        .http1Config(Http1Config.custom()
                                .setMaxLineLength(16 << 10)
                                .setMaxHeaderCount(200)
                                .build())
                        .responseOutOfOrderStrategy(new MonitoringResponseOutOfOrderStrategy(LOOK_INTERVAL))
                        .build())
                .build();
    }
}
