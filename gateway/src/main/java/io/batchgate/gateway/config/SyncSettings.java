package io.batchgate.gateway.config;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A folder tree that the gateway keeps equal to another. */
public record SyncSettings(Location from, Location to, Duration every, boolean delete) {
    /**
     * A folder, written {@code endpoint:folder} or as a local path.
     *
     * @param endpoint null for a local folder
     */
    public record Location(@Nullable String endpoint, String folder) {
        private static final Pattern REMOTE = Pattern.compile("([^/:]+):(.*)");

        /** A relative local path starts at {@code base}. It says what is wrong by an IllegalArgumentException. */
        public static Location parse(String text, Path base, Function<String, EndpointConfig> endpoints) {
            Matcher remote = REMOTE.matcher(text);
            if (!remote.matches()) {
                return new Location(null, base.resolve(text).normalize().toString());
            }
            if (endpoints.apply(remote.group(1)).endpoint().isWebServer()) {
                throw new IllegalArgumentException(
                        "a web server cannot be listed or written to, so it cannot be synced");
            }
            List<String> segments = Splitter.on('/')
                    .omitEmptyStrings()
                    .splitToStream(remote.group(2))
                    .filter(each -> !each.equals("."))
                    .toList();
            if (segments.contains("..")) {
                throw new IllegalArgumentException("a folder at an endpoint lies below its URL, so it has no '..'");
            }
            return new Location(remote.group(1), String.join("/", segments));
        }
    }

    static SyncSettings read(Section section, Home home, Path data, Function<String, EndpointConfig> endpoints) {
        section.allow("from", "to", "every", "delete");
        Function<String, Location> location = text -> {
            Location parsed = Location.parse(text, home.folder(), endpoints);
            if (parsed.endpoint() == null
                    && (data.startsWith(parsed.folder())
                            || Path.of(parsed.folder()).startsWith(data))) {
                throw new IllegalArgumentException("this would sync the gateway's own data folder");
            }
            return parsed;
        };
        return new SyncSettings(
                section.required("from", location),
                section.required("to", location),
                section.optional("every", Values::interval).orElse(Duration.ofMinutes(5)),
                section.flag("delete"));
    }
}
