package io.batchgate.admin.view;

import java.util.Locale;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The console's languages, and their words. */
public enum Language {
    ENGLISH("en", "English"),
    CHINESE("zh", "中文");

    private final String code;
    private final String ownName;

    Language(String code, String ownName) {
        this.code = code;
        this.ownName = ownName;
    }

    static Optional<Language> of(@Nullable String code) {
        return Stream.of(values()).filter(each -> each.code.equals(code)).findFirst();
    }

    public String code() {
        return code;
    }

    public String ownName() {
        return ownName;
    }

    /** With its script, which chooses among the forms of a Han character. */
    public String tag() {
        return this == CHINESE ? "zh-Hans" : code;
    }

    public Language other() {
        return this == ENGLISH ? CHINESE : ENGLISH;
    }

    ResourceBundle words() {
        return ResourceBundle.getBundle("io.batchgate.admin.words", Locale.forLanguageTag(code));
    }
}
