package io.batchgate.admin.requests;

import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.message.Language;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.util.WebUtils;

/**
 * The language of an answer: that of the console's switch, else of Accept-Language, else of the home.
 *
 * @param request Spring's proxy for the request of the current thread
 */
@Component
public record RequestLanguage(ConsoleService service, HttpServletRequest request) {
    public static final String COOKIE = "batchgate-language";

    /** Reads {@code en} or {@code zh}. */
    public static Optional<Language> parse(@Nullable String code) {
        return Stream.of(Language.values())
                .filter(language -> language.locale().getLanguage().equals(code))
                .findFirst();
    }

    public Language current() {
        // Without the header, Tomcat reports the machine's locale.
        List<Locale> accepted =
                request.getHeader("Accept-Language") == null ? List.of() : Collections.list(request.getLocales());
        return Stream.concat(
                        Stream.ofNullable(WebUtils.getCookie(request, COOKIE)).map(Cookie::getValue),
                        accepted.stream().map(Locale::getLanguage))
                .flatMap(code -> parse(code).stream())
                .findFirst()
                .orElse(service.settings().language());
    }
}
