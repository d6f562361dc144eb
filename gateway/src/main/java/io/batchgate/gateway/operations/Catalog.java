package io.batchgate.gateway.operations;

import io.batchgate.gateway.jobs.Inputs;
import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.settings.Feed;
import io.batchgate.gateway.settings.Feeds;
import io.batchgate.gateway.settings.Job;
import io.batchgate.gateway.settings.Jobs;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.SettingsException;
import io.batchgate.gateway.settings.SettingsReader;
import io.batchgate.gateway.settings.Spelling;
import io.batchgate.gateway.settings.SystemSettings;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The feeds and jobs of a home, and where each target's files are delivered. */
public record Catalog(Feeds feeds, Jobs jobs, Function<String, SystemSettings.@Nullable Deliver> deliveries) {
    public static Catalog of(Settings settings) {
        return new Catalog(
                settings.feeds(), settings.jobs(), code -> settings.system(code).deliver());
    }

    static Catalog read(SettingsReader settings) {
        Feeds feeds = settings.feeds();
        return new Catalog(feeds, settings.jobs(feeds), settings::deliver);
    }

    /** Throws {@link SettingsException} if nothing has this id. */
    public Subject subject(String id) {
        if (jobs.byId(id).isPresent()) {
            return Subject.ofJob(id);
        }
        return feeds.byId(id).map(feed -> Subject.of(feed.key())).orElseThrow(() -> {
            List<String> ids = Stream.concat(
                            feeds.all().stream().map(Feed::id),
                            jobs.all().stream().map(Job::id))
                    .toList();
            return new SettingsException("there is no feed or job " + Parts.quote(id) + Spelling.hint(id, ids));
        });
    }

    public Inputs inputs(Books books, Job job, LocalDate date) {
        return Inputs.of(books, feeds, jobs, job, date);
    }
}
