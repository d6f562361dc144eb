package io.batchgate.gateway.config;

import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The type of a key's value, with its parser. A parser says what is wrong by an IllegalArgumentException. */
sealed interface ValueType<T> {
    ValueType<String> TEXT = text(Function.identity());
    ValueType<Boolean> FLAG = scalar("flag", Values::flag);
    ValueType<Duration> DURATION = scalar("duration", Values::duration);
    ValueType<Duration> INTERVAL = scalar("duration", Values::interval);
    ValueType<Duration> RETENTION = scalar("retention", Values::retention);
    ValueType<LocalDate> DATE = scalar("date", Values::date);
    ValueType<RelativeTime> RELATIVE_TIME = scalar("relative-time", RelativeTime::parse);
    ValueType<InetSocketAddress> LISTEN_ADDRESS = scalar("listen-address", Values::listenAddress);
    ValueType<Language> LANGUAGE = scalar("language", Language::parse);
    ValueType<Path> FILE = reference("file", (name, settings) -> settings.home().existingFile(name));
    ValueType<String> SYSTEM = nameOf(Message.of("config.kind.system"), SettingsReader::systemCodes);
    ValueType<String> DATABASE = nameOf(Message.of("config.kind.database"), SettingsReader::databaseNames);

    T read(Section parent, Key<?> key, YamlNode node);

    /** One value. {@code choices} is empty unless the value is one of a few fixed words. */
    record ScalarType<T>(String name, List<String> choices, BiFunction<String, Section, T> parser)
            implements ValueType<T> {
        @Override
        public T read(Section parent, Key<?> key, YamlNode node) {
            return parent.parse(key.name, node, text -> parser.apply(text, parent));
        }
    }

    record ListType<T>(ValueType<T> item) implements ValueType<List<T>> {
        @Override
        public List<T> read(Section parent, Key<?> key, YamlNode node) {
            if (!(node instanceof YamlNode.Sequence list)) {
                throw parent.error(key, Message.about(key.name, Message.of("config.expected-list")));
            }
            return list.items().stream()
                    .map(each -> item.read(parent, key, each))
                    .toList();
        }
    }

    record MapType<T>(ValueType<T> value) implements ValueType<NamedValues<T>> {
        @Override
        public NamedValues<T> read(Section parent, Key<?> key, YamlNode node) {
            return new NamedValues<>(parent.child(key.name, node), value, key.description);
        }
    }

    /** A nested section. Its table is supplied on demand, so that a command loads only the classes that it needs. */
    record SectionType(Supplier<SectionKeys> keys) implements ValueType<Section> {
        @Override
        public Section read(Section parent, Key<?> key, YamlNode node) {
            return parent.child(key.name, node).check(keys.get());
        }
    }

    /** A value with a short form, which is a scalar, and a long form. */
    record UnionType<T, L>(ValueType<T> shortForm, ValueType<L> longForm, Function<L, T> conversion)
            implements ValueType<T> {
        @Override
        public T read(Section parent, Key<?> key, YamlNode node) {
            return node instanceof YamlNode.Scalar
                    ? shortForm.read(parent, key, node)
                    : conversion.apply(longForm.read(parent, key, node));
        }
    }

    static <T> ValueType<T> scalar(String name, Function<String, T> parser) {
        return new ScalarType<>(name, List.of(), (text, section) -> parser.apply(text));
    }

    static <T> ValueType<T> text(Function<String, T> parser) {
        return scalar("text", parser);
    }

    /** A scalar whose meaning depends on the home or on other settings. */
    static <T> ValueType<T> reference(String name, BiFunction<String, SettingsReader, T> parser) {
        return new ScalarType<>(name, List.of(), (text, section) -> parser.apply(text, section.settings()));
    }

    /** The name of something that is defined elsewhere in the settings. */
    static ValueType<String> nameOf(Message kind, Function<SettingsReader, Collection<String>> known) {
        return reference("name", (text, settings) -> Values.oneOf(kind, known.apply(settings), text));
    }

    static ValueType<Integer> integer(int min, int max) {
        return scalar("integer", text -> Values.integer(text, min, max));
    }

    static ValueType<Long> size(long min, long max) {
        return scalar("size", text -> Values.size(text, min, max));
    }

    static <T> ValueType<T> choice(List<String> words, Function<String, T> meaning) {
        Message kind = Message.of("config.kind.choice");
        return new ScalarType<>("choice", words, (text, section) -> meaning.apply(Values.oneOf(kind, words, text)));
    }

    static <E extends Enum<E>> ValueType<E> choice(E[] constants) {
        List<String> words = Stream.of(constants).map(Values::word).toList();
        return choice(words, word -> constants[words.indexOf(word)]);
    }

    static <T> ValueType<List<T>> listOf(ValueType<T> item) {
        return new ListType<>(item);
    }

    static <T> ValueType<NamedValues<T>> mapOf(ValueType<T> value) {
        return new MapType<>(value);
    }

    static ValueType<Section> section(Supplier<SectionKeys> keys) {
        return new SectionType(keys);
    }
}
