package io.batchgate.admin.api;

import io.batchgate.admin.requests.Orders;
import io.batchgate.admin.requests.Rejections;
import io.batchgate.admin.requests.Spelling;
import io.batchgate.admin.requests.Verb;
import io.batchgate.admin.security.Visitor;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.gateway.service.queries.FeedDetails;
import io.batchgate.gateway.service.queries.JobDetails;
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

/** Feeds and jobs, by their id. */
@RestController
@RequestMapping("/api")
@Tag(name = "Feeds and jobs")
class FeedsAndJobsApi {
    private final ConsoleService service;
    private final Orders orders;

    record DateOrder(
            @Schema(description = "For rerun, skip and release", example = "20190620") @Nullable
            String date,

            @Schema(description = "The last date of a rerun", example = "20190630") @Nullable
            String to,

            @Nullable String reason) {}

    FeedsAndJobsApi(ConsoleService service, Orders orders) {
        this.service = service;
        this.orders = orders;
    }

    @Operation(summary = "All feeds")
    @GetMapping("/feeds")
    List<FeedDetails.Summary> feeds() {
        return service.feeds();
    }

    @Operation(summary = "A feed's definition and its last 60 days")
    @GetMapping("/feeds/{id}")
    FeedDetails feed(@PathVariable String id) {
        return service.feed(id).orElseThrow(() -> Rejections.noSuch("feed", id));
    }

    @Operation(summary = "Rerun or skip a feed's date, or pause or resume it (operator)")
    @PostMapping("/feeds/{id}/{action}")
    Outcome actOnFeed(
            @PathVariable String id,
            @PathVariable @Parameter(schema = @Schema(allowableValues = {"rerun", "skip", "pause", "resume"}))
                    String action,
            @RequestBody @Nullable DateOrder order,
            Visitor visitor) {
        if (service.settings().feeds().byId(id).isEmpty()) {
            throw Rejections.noSuch("feed", id);
        }
        return act(id, action, order, visitor);
    }

    @Operation(summary = "All jobs")
    @GetMapping("/jobs")
    List<JobDetails.Summary> jobs() {
        return service.jobs();
    }

    @Operation(summary = "What a job waits for on a date, and its runs")
    @GetMapping("/jobs/{id}")
    JobDetails job(@PathVariable String id, @RequestParam @Nullable LocalDate date, Visitor visitor) {
        return service.job(id, date, visitor.role()).orElseThrow(() -> Rejections.noSuch("job", id));
    }

    @Operation(summary = "Rerun, skip or release a job's date, or pause or resume it (operator)")
    @PostMapping("/jobs/{id}/{action}")
    Outcome actOnJob(
            @PathVariable String id,
            @PathVariable
                    @Parameter(schema = @Schema(allowableValues = {"rerun", "skip", "release", "pause", "resume"}))
                    String action,
            @RequestBody @Nullable DateOrder order,
            Visitor visitor) {
        if (service.settings().jobs().byId(id).isEmpty()) {
            throw Rejections.noSuch("job", id);
        }
        return act(id, action, order, visitor);
    }

    private Outcome act(String id, String action, @Nullable DateOrder body, Visitor visitor) {
        DateOrder order = body != null ? body : new DateOrder(null, null, null);
        return new Outcome(orders.onFeedOrJob(
                Spelling.constant(Verb.class, action),
                id,
                order.date() == null ? null : Spelling.date(order.date()),
                order.to() == null ? null : Spelling.date(order.to()),
                visitor.actor(order.reason())));
    }
}
