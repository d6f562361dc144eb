package io.batchgate.gateway.alerts;

import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.settings.Care;
import io.batchgate.gateway.settings.Feed;
import io.batchgate.gateway.settings.Job;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.terms.Alert;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An alert with what the settings say of its feed or job. One that they no longer have counts as a warning. */
record Notice(Alert alert, Care.Severity severity, @Nullable String owner, List<String> ownerAddresses) {
    static Notice of(Alert alert, Settings settings) {
        return settings.feeds()
                .byId(alert.feed())
                // Its file may have been renamed since.
                .or(() -> settings.feeds().all().stream()
                        .filter(feed -> alert.path() != null
                                && Subject.of(feed.key()).key().equals(alert.subject()))
                        .findFirst())
                .map(Feed::care)
                .or(() -> settings.jobs().byId(alert.feed()).map(Job::care))
                .map(care -> new Notice(alert, care.severity(), care.owner(), care.ownerAddresses()))
                .orElse(new Notice(alert, Care.Severity.WARNING, null, List.of()));
    }

    boolean reaches(Care.Severity least) {
        return severity.compareTo(least) >= 0;
    }
}
