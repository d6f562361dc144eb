package io.batchgate.admin.api;

import io.batchgate.admin.requests.FileAddress;
import io.batchgate.admin.requests.Orders;
import io.batchgate.admin.requests.Rejections;
import io.batchgate.admin.requests.Spelling;
import io.batchgate.admin.requests.Verb;
import io.batchgate.admin.security.Visitor;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.gateway.service.queries.FileDetails;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Files, by their path. */
@RestController
@RequestMapping("/api")
@Tag(name = "Files")
class FilesApi {
    private final ConsoleService service;
    private final Orders orders;

    record FileOrder(@Nullable String reason) {}

    FilesApi(ConsoleService service, Orders orders) {
        this.service = service;
        this.orders = orders;
    }

    @Operation(summary = "A business date's receipts, expected files included; without a date, tonight's")
    @GetMapping("/files")
    List<Receipt> files(@RequestParam @Nullable LocalDate date, Visitor visitor) {
        return service.receipts(date != null ? date : service.tonight(null).date(), visitor.role());
    }

    @Operation(summary = "A file's receipt, timeline, versions, problems and steps")
    @GetMapping(FileAddress.PATTERN)
    FileDetails file(
            @PathVariable String source,
            @PathVariable String date,
            @PathVariable String target,
            @PathVariable String name,
            Visitor visitor) {
        return service.file(FileAddress.of(source, date, target, name), visitor.role())
                .orElseThrow(() -> Rejections.noSuch("file", name));
    }

    @Operation(summary = "Recheck, release or withdraw a file (operator)")
    @PostMapping(FileAddress.PATTERN + "/{action}")
    Outcome actOnFile(
            @PathVariable String source,
            @PathVariable String date,
            @PathVariable String target,
            @PathVariable String name,
            @PathVariable @Parameter(schema = @Schema(allowableValues = {"recheck", "release", "withdraw"}))
                    String action,
            @RequestBody @Nullable FileOrder order,
            Visitor visitor) {
        return new Outcome(orders.onFile(
                Spelling.constant(Verb.class, action),
                FileAddress.of(source, date, target, name),
                visitor.actor(order == null ? null : order.reason())));
    }
}
