package io.batchgate.admin.monitoring;

import io.batchgate.gateway.service.ConsoleService;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Whether the gateway can take files. It answers without a sign-in, so it gives no reason. */
@RestController
record Health(ConsoleService service) {
    private static final Logger LOG = LoggerFactory.getLogger(Health.class);

    record Report(String status) {}

    @GetMapping("/actuator/health")
    ResponseEntity<Report> health() {
        boolean up = isUp();
        return ResponseEntity.status(up ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
                .contentType(MediaType.APPLICATION_JSON)
                .body(new Report(up ? "UP" : "DOWN"));
    }

    private boolean isUp() {
        try {
            return !service.health().isDiskFull();
        } catch (IOException | RuntimeException e) {
            LOG.error("health is DOWN: {}", e.toString());
            return false;
        }
    }
}
