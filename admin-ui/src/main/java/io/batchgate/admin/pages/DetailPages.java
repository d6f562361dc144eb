package io.batchgate.admin.pages;

import static java.util.Objects.requireNonNullElse;

import io.batchgate.admin.errors.RequestException;
import io.batchgate.admin.requests.FileAddress;
import io.batchgate.admin.view.Page;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.gateway.service.queries.FeedDetails;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;

/** The pages of one file, feed or job, and the lists that lead to them. */
@Controller
public record DetailPages(ConsoleService service) {
    private static final int FEEDS_SHOWN = 200;

    /** One page of the feeds whose id, systems or owner hold the text. */
    public record FeedList(List<FeedDetails.Summary> feeds, String text, int offset, int limit, int count) {}

    @GetMapping(FileAddress.PATTERN)
    ResponseEntity<String> file(
            @PathVariable String source,
            @PathVariable String date,
            @PathVariable String target,
            @PathVariable String name,
            Page page) {
        return page.render(
                "file",
                service.file(
                                FileAddress.of(source, date, target, name),
                                page.user().role())
                        .orElseThrow(() ->
                                RequestException.notFound(Message.of("console.error.no-file", Parts.quote(name)))));
    }

    @GetMapping("/feeds")
    ResponseEntity<String> feeds(
            @RequestParam(defaultValue = "") String text, @RequestParam(defaultValue = "0") int offset, Page page) {
        String wanted = text.strip().toLowerCase(Locale.ROOT);
        List<FeedDetails.Summary> found = service.feeds().stream()
                .filter(feed -> String.join(
                                " ",
                                feed.id(),
                                feed.source(),
                                feed.name(),
                                String.join(" ", feed.targets()),
                                requireNonNullElse(feed.owner(), ""))
                        .toLowerCase(Locale.ROOT)
                        .contains(wanted))
                .toList();
        List<FeedDetails.Summary> shown = found.stream()
                .skip(RequestException.within("offset", offset, 0, 1_000_000))
                .limit(FEEDS_SHOWN)
                .toList();
        return page.render("feeds", new FeedList(shown, text, offset, FEEDS_SHOWN, found.size()));
    }

    @GetMapping("/feeds/{id}")
    ResponseEntity<String> feed(@PathVariable String id, Page page) {
        return page.render(
                "feed",
                service.feed(id)
                        .orElseThrow(
                                () -> RequestException.notFound(Message.of("console.error.no-feed", Parts.quote(id)))));
    }

    @GetMapping("/jobs")
    ResponseEntity<String> jobs(Page page) {
        return page.render("jobs", service.jobs());
    }

    @GetMapping("/jobs/{id}")
    ResponseEntity<String> job(@PathVariable String id, @RequestParam @Nullable LocalDate date, Page page) {
        return page.render(
                "job",
                service.job(id, date, page.user().role())
                        .orElseThrow(
                                () -> RequestException.notFound(Message.of("console.error.no-job", Parts.quote(id)))));
    }
}
