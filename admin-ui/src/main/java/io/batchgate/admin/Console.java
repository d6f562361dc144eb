package io.batchgate.admin;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.operations.desk.Desk;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.MapPropertySource;

/** The console's port. It serves {@code /actuator/health}. */
public final class Console implements AutoCloseable {
    private final ConfigurableApplicationContext context;

    @SpringBootConfiguration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {}

    private Console(ConfigurableApplicationContext context) {
        this.context = context;
    }

    /** Returns once the port listens. */
    public static Console start(Desk desk) throws IOException {
        InetSocketAddress address = desk.settings().console().address();
        // Only batchgate.yaml sets the console up: neither a variable such as SERVER_PORT nor an application.yaml
        // in the current folder may open it wider.
        AbstractEnvironment environment = new AbstractEnvironment() {};
        environment
                .getPropertySources()
                .addFirst(new MapPropertySource(
                        "batchgate",
                        Map.of(
                                "server.address",
                                address.getAddress().getHostAddress(),
                                "server.port",
                                address.getPort(),
                                "spring.config.location",
                                "optional:classpath:/io/batchgate/admin/",
                                "management.endpoints.web.discovery.enabled",
                                false)));
        try {
            return new Console(new SpringApplicationBuilder(Application.class)
                    .environment(environment)
                    .bannerMode(Banner.Mode.OFF)
                    .logStartupInfo(false)
                    .registerShutdownHook(false)
                    .run());
        } catch (RuntimeException e) {
            if (NestedExceptionUtils.getMostSpecificCause(e) instanceof BindException cause) {
                throw new BindException("console: cannot listen on " + address.getHostString() + ":" + address.getPort()
                        + ": " + cause.getMessage());
            }
            throw e;
        }
    }

    public int port() {
        return requireNonNull(((WebServerApplicationContext) context).getWebServer())
                .getPort();
    }

    @Override
    public void close() {
        context.close();
    }
}
