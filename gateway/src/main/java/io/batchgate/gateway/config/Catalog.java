package io.batchgate.gateway.config;

import io.batchgate.gateway.ledger.Subject;
import io.batchgate.message.Message;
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

    public static Catalog read(SettingsReader settings) {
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
            return new SettingsException(Values.unknown(Message.of("config.kind.feed-or-job"), ids, id));
        });
    }
}
