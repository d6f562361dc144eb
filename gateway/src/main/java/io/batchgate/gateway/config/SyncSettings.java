package io.batchgate.gateway.config;

import com.google.common.base.Splitter;
import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A folder tree that the gateway keeps equal to another. */
public record SyncSettings(Location from, Location to, Duration every, boolean delete) {
    private static final ValueType<Location> LOCATION = ValueType.reference(SyncSettings::location);

    static final SectionKeys KEYS = new SectionKeys("sync");
    private static final Key<Location> FROM = KEYS.required("from", LOCATION);
    private static final Key<Location> TO = KEYS.required("to", LOCATION);
    private static final Key<Duration> EVERY = KEYS.withDefault("every", ValueType.INTERVAL, "5m");
    private static final Key<Boolean> DELETE = KEYS.flag("delete");

    /**
     * A folder, written {@code endpoint:folder} or as a local path.
     *
     * @param endpoint null for a local folder
     */
    public record Location(@Nullable String endpoint, String folder) {
        private static final Pattern REMOTE = Pattern.compile("([^/:]+):(.*)");

        /** A relative local path starts at {@code base}. Throws {@link InvalidValueException}. */
        public static Location parse(String text, Path base, Function<String, EndpointConfig> endpoints) {
            Matcher remote = REMOTE.matcher(text);
            if (!remote.matches()) {
                return new Location(null, base.resolve(text).normalize().toString());
            }
            if (endpoints.apply(remote.group(1)).endpoint().isWebServer()) {
                throw new InvalidValueException(Message.of("config.sync-web-server"));
            }
            List<String> segments = Splitter.on('/')
                    .omitEmptyStrings()
                    .splitToStream(remote.group(2))
                    .filter(each -> !each.equals("."))
                    .toList();
            if (segments.contains("..")) {
                throw new InvalidValueException(Message.of("config.sync-parent-folder"));
            }
            return new Location(remote.group(1), String.join("/", segments));
        }
    }

    static SyncSettings read(Section sync) {
        return new SyncSettings(sync.get(FROM), sync.get(TO), sync.get(EVERY), sync.get(DELETE));
    }

    private static Location location(String text, SettingsReader settings) {
        Location location = Location.parse(text, settings.home().folder(), settings::endpoint);
        Path data = settings.dataFolder();
        if (location.endpoint() == null
                && (data.startsWith(location.folder())
                        || Path.of(location.folder()).startsWith(data))) {
            throw new InvalidValueException(Message.of("config.sync-data-folder"));
        }
        return location;
    }
}
