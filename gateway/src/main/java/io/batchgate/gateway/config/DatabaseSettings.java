package io.batchgate.gateway.config;

import io.batchgate.loader.Database;

/** A warehouse, and how many loads it takes at once. */
public record DatabaseSettings(Database database, int maxLoads) {
    static DatabaseSettings read(String name, Section section, Home home) {
        section.allow("url", "user", "password", "max-loads");
        return new DatabaseSettings(
                new Database(
                        name,
                        section.required("url", url -> Database.resolveUrl(url, home.folder())),
                        section.text("user"),
                        section.text("password")),
                section.optional("max-loads", Values.between(1, 64)).orElse(4));
    }
}
