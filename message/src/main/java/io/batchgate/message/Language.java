package io.batchgate.message;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A language in which every message has a text. */
public enum Language {
    ENGLISH(Locale.ENGLISH),
    CHINESE(Locale.SIMPLIFIED_CHINESE);

    private final Locale locale;

    Language(Locale locale) {
        this.locale = locale;
    }

    /** Reads {@code en} or {@code zh-CN}, in any letter case and also with an underscore. */
    public static Language parse(String tag) {
        return Stream.of(values())
                .filter(language -> language.toString().equalsIgnoreCase(tag.replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new InvalidValueException(
                        Message.of("common.unknown-language", Message.alternatives(List.of(values())))));
    }

    public Locale locale() {
        return locale;
    }

    /** The tag that settings and commands use. */
    @Override
    public String toString() {
        return locale.toLanguageTag();
    }
}
