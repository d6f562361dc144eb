package io.batchgate.gateway.config;

import io.batchgate.loader.spi.Database;
import org.jspecify.annotations.Nullable;

/** A warehouse, and how many loads it takes at once. */
public record DatabaseSettings(Database database, int maxLoads) {
    static final SectionKeys KEYS = new SectionKeys("database");
    private static final Key<String> URL = KEYS.required(
            "url",
            ValueType.reference(
                    (url, settings) -> Database.resolveUrl(url, settings.home().folder())));
    private static final OptionalKey<String> USER = KEYS.optional("user", ValueType.TEXT);
    private static final OptionalKey<String> PASSWORD = KEYS.optional("password", ValueType.TEXT);
    private static final Key<Integer> MAX_LOADS = KEYS.withDefault("max-loads", ValueType.integer(1, 64), 4);

    /** Null if the URL cannot be read, which a command that has no secrets must get past. */
    static @Nullable String urlOf(Section section) {
        try {
            return section.get(URL);
        } catch (SettingsException e) {
            return null;
        }
    }

    static DatabaseSettings read(String name, Section section) {
        return new DatabaseSettings(
                new Database(name, section.get(URL), section.get(USER), section.get(PASSWORD)), section.get(MAX_LOADS));
    }
}
