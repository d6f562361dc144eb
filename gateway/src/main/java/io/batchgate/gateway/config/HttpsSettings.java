package io.batchgate.gateway.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;

/** The exchange port. The certificate chain and its key are PEM files. */
public record HttpsSettings(InetSocketAddress address, Path certificate, Path key) {
    static final SectionKeys KEYS = new SectionKeys("https");
    static final Key<InetSocketAddress> LISTEN = KEYS.required("listen", ValueType.LISTEN_ADDRESS);
    private static final Key<Path> CERTIFICATE = KEYS.required("certificate", ValueType.FILE);
    private static final Key<Path> KEY = KEYS.required("key", ValueType.FILE);

    static HttpsSettings read(Section https) {
        return new HttpsSettings(https.get(LISTEN), https.get(CERTIFICATE), https.get(KEY));
    }
}
