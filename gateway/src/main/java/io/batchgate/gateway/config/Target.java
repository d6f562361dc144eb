package io.batchgate.gateway.config;

import static java.util.Objects.requireNonNull;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happens to a feed's accepted file for one target system, besides that the system can fetch it.
 *
 * @param copyOf the target whose files this one gets too
 * @param mustFetch whether retention waits until it has fetched a file that has no steps
 */
public record Target(
        List<LoadSettings> loads,
        @Nullable Call run,
        @Nullable Call http,
        @Nullable String copyOf,
        boolean mustFetch) {

    static final SectionKeys KEYS = new SectionKeys("target", Call.KEYS);
    static final OptionalKey<List<Section>> LOAD =
            KEYS.optional("load", ValueType.oneOrMany(ValueType.section(() -> LoadReader.KEYS)));
    static final OptionalKey<String> COPY_OF = KEYS.optional("copy-of", ValueType.TEXT);
    private static final Key<Boolean> MUST_FETCH = KEYS.withDefault("must-fetch", ValueType.FLAG, "true");

    static Target read(Section target, @Nullable Layout layout) {
        for (Key<?> option : Call.OPTION_KEYS.all()) {
            if (target.has(option) && !target.has(Call.RUN) && !target.has(Call.HTTP)) {
                throw target.error(option, Message.of("config.option-without-call", option.name));
            }
        }
        Call.refuseEnvWithoutRun(target);
        if (target.mentions(LOAD) && layout == null) {
            throw target.error(LOAD, Message.of("config.load-needs-columns"));
        }
        return new Target(
                target.mentions(LOAD) ? LoadReader.read(target.require(LOAD), requireNonNull(layout)) : List.of(),
                target.mentions(Call.RUN) ? Call.run(target) : null,
                target.mentions(Call.HTTP) ? Call.http(target) : null,
                target.get(COPY_OF),
                target.get(MUST_FETCH));
    }

    /** With the sender's code in its constants. */
    Target forSource(String source) {
        return new Target(loads.stream().map(load -> load.forSource(source)).toList(), run, http, copyOf, mustFetch);
    }
}
