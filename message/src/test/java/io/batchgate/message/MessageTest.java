package io.batchgate.message;

import static io.batchgate.message.Language.CHINESE;
import static io.batchgate.message.Language.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessageTest {
    @Test
    void rendersItsArgumentsInEachLanguage() {
        assertThat(Message.of("sample.rows", "a", 1).render(ENGLISH)).isEqualTo("a has 1 row, as in { key: 'value' }");
        assertThat(Message.of("sample.rows", "a", 12345).render(ENGLISH)).startsWith("a has 12345 rows");
        assertThat(Message.of("sample.rows", Message.list(List.of("a", "b")), 2).render(CHINESE))
                .isEqualTo("共 2 行：a、b");
    }

    @Test
    void anArgumentStaysText() {
        assertThat(Message.about("{1} $1 \\", "{0}").render(ENGLISH)).isEqualTo("{1} $1 \\: {0}");
    }

    @Test
    void hidesSensitivePartsAtAnyDepth() {
        Message message = Message.about(
                Message.sensitive("13800138000", "#3"), Message.clauses(List.of("x", Message.sensitive("张三"))));

        assertThat(message.render(ENGLISH)).isEqualTo("13800138000: x; 张三");
        assertThat(message.withoutValues().render(CHINESE)).isEqualTo("#3：x；***");
        assertThat(message).hasToString("#3: x; ***");
        assertThat(new MessageIOException(message)).hasMessage("#3: x; ***");
    }

    @Test
    void takesTheMessageOfAnException() {
        Message message = Message.of("sample.rows", "a", 2);

        assertThat(Message.from(new UncheckedIOException(new MessageIOException(message))))
                .isEqualTo(message);
        assertThat(Message.from(new IOException("Broken pipe")).render(CHINESE)).isEqualTo("Broken pipe");
    }

    @Test
    void aCodeWithoutATextStillShowsItsArguments() {
        assertThat(Message.of("gone.code", "a", Message.sensitive("b"))).hasToString("gone.code [a, ***]");
    }

    @Test
    void readsALanguageAsPeopleTypeIt() {
        assertThat(List.of("zh-CN", "zh_cn", "EN")).map(Language::parse).containsExactly(CHINESE, CHINESE, ENGLISH);
        assertThatThrownBy(() -> Language.parse("fr")).hasMessage("the language must be en or zh-CN");
    }
}
