package io.batchgate.admin.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.admin.requests.Spelling;
import io.batchgate.admin.requests.Verb;
import io.batchgate.gateway.config.ServicePolicy;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.ledger.model.Status;
import io.batchgate.gateway.ledger.model.Transfer;
import io.batchgate.gateway.service.queries.Tonight;
import java.text.MessageFormat;
import java.util.EnumSet;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LanguageTest {
    private final ResourceBundle english = Language.ENGLISH.words();
    private final ResourceBundle chinese = Language.CHINESE.words();

    @Test
    void bothHaveTheSameKeysWithTheSameArguments() {
        assertThat(chinese.keySet()).containsExactlyInAnyOrderElementsOf(english.keySet());
        for (String key : english.keySet()) {
            assertThat(arguments(chinese, key)).as(key).isEqualTo(arguments(english, key));
            assertThat(english.getString(key))
                    .as("MessageFormat drops a straight quote")
                    .doesNotContain("'");
        }
    }

    @Test
    void everyConstantThatAPageNamesHasItsWord() {
        Map<String, Enum<?>[]> groups = Map.of(
                "status", Status.values(),
                "meaning", Status.values(),
                "outlook", Tonight.Outlook.values(),
                "reason",
                        EnumSet.complementOf(EnumSet.of(Tonight.Reason.STATUS)).toArray(new Enum<?>[0]),
                "severity", ServicePolicy.Severity.values(),
                "transfer", Transfer.Kind.values(),
                "alert", Alert.Kind.values(),
                "audit", AuditEntry.Kind.values(),
                "verb", Verb.values(),
                "role", Role.values());
        groups.forEach((group, constants) -> assertThat(english.keySet())
                .containsAll(Stream.of(constants)
                        .map(each -> group + "." + Spelling.of(each))
                        .toList()));
    }

    private static int arguments(ResourceBundle words, String key) {
        return new MessageFormat(words.getString(key)).getFormatsByArgumentIndex().length;
    }
}
