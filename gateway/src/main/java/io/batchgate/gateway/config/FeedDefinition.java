package io.batchgate.gateway.config;

import com.google.common.base.Suppliers;
import io.batchgate.naming.UploadName;
import io.batchgate.validator.control.ControlSyntax;
import io.batchgate.validator.layout.Layout;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * The part of a feed that decides how its files are read. The ledger keeps its text with each version, so that the
 * version is always read the same way. Targets are left out, since they may hold secrets.
 */
public final class FeedDefinition {
    static final List<String> KEYS = Stream.concat(
                    Stream.of("format", "columns", "control"), LayoutReader.RULES.stream())
            .toList();

    private static final Pattern SUFFIX = Pattern.compile("(?i)(?!.*\\.(txt|gz|pgp|gpg)$)(\\.[a-z0-9_-]+)+");

    private final @Nullable Layout layout;
    private final @Nullable ControlSyntax control;
    private final Supplier<String> text;
    private final Supplier<Map<String, Object>> withoutColumns;

    FeedDefinition(Section feed) {
        layout = feed.has("format") || feed.has("columns") ? LayoutReader.read(feed) : null;
        control = readControl(feed);
        withoutColumns = () ->
                feed.plain(KEYS.stream().filter(key -> !key.equals("columns")).toList());
        text = Suppliers.memoize(() -> new Dump(DumpSettings.builder()
                        .setDefaultScalarStyle(ScalarStyle.DOUBLE_QUOTED)
                        .build())
                .dumpToString(feed.plain(KEYS)));
    }

    /** Reads what {@link #text()} gave. */
    public static FeedDefinition parse(String text) {
        return new FeedDefinition(new Section(Yaml.parse(text, "stored definition"), UnaryOperator.identity()));
    }

    /** Null for a feed that carries any bytes. */
    public @Nullable Layout layout() {
        return layout;
    }

    /** Null for a feed without control files. */
    public @Nullable ControlSyntax control() {
        return control;
    }

    public String text() {
        return text.get();
    }

    /** All but the columns, as YAML for people; null if all of that is as by default. */
    public @Nullable String reading() {
        Map<String, Object> keys = withoutColumns.get();
        return keys.isEmpty()
                ? null
                : new Dump(DumpSettings.builder()
                                .setSchema(new FailsafeSchema())
                                .setDefaultFlowStyle(FlowStyle.BLOCK)
                                .build())
                        .dumpToString(keys);
    }

    private static @Nullable ControlSyntax readControl(Section feed) {
        if (feed.isText("control")) {
            if (!"none".equals(feed.text("control"))) {
                throw feed.fault("control", "control: expected none, or keys such as { suffix: .md5 }");
            }
            return null;
        }
        Section control = feed.section("control").allow("suffix", "fields");
        List<ControlSyntax.Field> fields = control.list("fields", Values.oneOf(ControlSyntax.Field.class));
        return control.located(() -> new ControlSyntax(
                control.optional("suffix", FeedDefinition::suffix).orElse(ControlSyntax.DEFAULT.suffix()),
                fields.isEmpty() ? ControlSyntax.DEFAULT.fields() : fields));
    }

    private static String suffix(String text) {
        if (!SUFFIX.matcher(text).matches() || UploadName.isTemporary("name" + text)) {
            throw Values.expected("a suffix such as .md5 that no data file or temporary name has", text);
        }
        return text;
    }
}
