package io.batchgate.admin.api;

import io.batchgate.admin.requests.AuditFilter;
import io.batchgate.admin.requests.BoardFilter;
import io.batchgate.admin.requests.Rejections;
import io.batchgate.gateway.operations.desk.Board;
import io.batchgate.gateway.operations.desk.Desk;
import io.batchgate.gateway.operations.desk.Parties;
import io.batchgate.gateway.operations.desk.Tonight;
import io.batchgate.gateway.operations.desk.Vitals;
import io.batchgate.gateway.terms.Alert;
import io.batchgate.gateway.terms.AuditEntry;
import io.batchgate.gateway.terms.Transfer;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** How things stand. */
@RestController
@RequestMapping("/api")
@Tag(name = "Overview")
class NightApi {
    private final Desk desk;

    NightApi(Desk desk) {
        this.desk = desk;
    }

    @Operation(summary = "Counts, deadlines and what needs a person; without a date, by each nearest deadline")
    @GetMapping("/tonight")
    Tonight tonight(@RequestParam @Nullable LocalDate date) {
        return desk.tonight(date);
    }

    @Operation(summary = "Feeds and jobs by business date; a cell is null where nothing is expected")
    @GetMapping("/board")
    Board board(@ParameterObject BoardFilter filter) {
        return desk.board(filter.query());
    }

    @Operation(summary = "Transfers under way")
    @GetMapping("/transfers")
    List<Transfer> transfers() {
        return desk.transfers();
    }

    @Operation(summary = "Systems, endpoints and the gateway's own keys")
    @GetMapping("/systems")
    Parties systems() {
        return desk.parties();
    }

    @Operation(summary = "The newest alerts")
    @GetMapping("/alerts")
    List<Alert> alerts(@RequestParam(defaultValue = "100") int limit) {
        return desk.alerts(Rejections.within("limit", limit, 1, 1000));
    }

    @Operation(summary = "Free space, running gateways and failing alert routes")
    @GetMapping("/vitals")
    Vitals vitals() throws IOException {
        return desk.vitals();
    }

    @Operation(tags = "Audit", summary = "Entries, newest first; for the next page, give the last id as 'after'")
    @GetMapping("/audit")
    List<AuditEntry> audit(@ParameterObject AuditFilter filter, @RequestParam(defaultValue = "100") int limit) {
        return desk.audit(filter.search(desk.clock()), Rejections.within("limit", limit, 1, 1000));
    }
}
