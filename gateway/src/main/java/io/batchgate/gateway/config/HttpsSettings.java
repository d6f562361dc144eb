package io.batchgate.gateway.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;

/** The exchange port. The certificate chain and its key are PEM files. */
public record HttpsSettings(InetSocketAddress address, Path certificate, Path key) {}
