package io.batchgate.admin.pages;

import io.batchgate.admin.requests.AuditFilter;
import io.batchgate.admin.view.Page;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.service.ConsoleService;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** The audit trail, a page at a time. */
@Controller
public record AuditPages(ConsoleService service) {
    private static final int SHOWN = 100;

    /** Has {@code older} if there are more entries: the id that the next page starts after. */
    public record Trail(
            List<AuditEntry> entries,
            AuditEntry.Search search,
            LocalDate from,
            LocalDate to,
            @Nullable Long older) {
        /** A search may read a long span, so only the plain newest page repeats itself. */
        public boolean isLive() {
            return search.text().isEmpty() && search.kind() == null && search.after() == null;
        }
    }

    @GetMapping("/audit")
    ResponseEntity<String> audit(AuditFilter filter, Page page) {
        Clock clock = service.clock();
        AuditEntry.Search search = filter.search(clock);
        List<AuditEntry> found = service.audit(search, SHOWN + 1);
        Long older = found.size() > SHOWN ? found.get(SHOWN - 1).id() : null;
        List<AuditEntry> shown = found.stream().limit(SHOWN).toList();
        return page.render("audit", new Trail(shown, search, filter.firstDay(clock), filter.lastDay(clock), older));
    }
}
