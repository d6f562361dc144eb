package io.batchgate.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final Path HOME = Path.of("/srv/gate");

    @ParameterizedTest
    @CsvSource({
        "jdbc:duckdb:warehouse.duckdb, jdbc:duckdb:/srv/gate/warehouse.duckdb",
        "jdbc:duckdb:../w.db;memory_limit=4GiB, jdbc:duckdb:/srv/w.db;memory_limit=4GiB",
        "jdbc:duckdb:/data/w.db, jdbc:duckdb:/data/w.db",
        "jdbc:postgresql://db/ods?ssl=true, jdbc:postgresql://db/ods?ssl=true"
    })
    void urlStartsAtTheHome(String url, String resolved) {
        assertThat(Database.resolveUrl(url, HOME)).isEqualTo(resolved);
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:duckdb:, in memory",
        "jdbc:duckdb::memory:secret, in memory",
        "jdbc:duckdb:memory:secret, in memory",
        "jdbc:duckdb:;threads=1, in memory",
        "jdbc:duckdb:md:db?token=secret, local file",
        "jdbc:oracle:thin:scott/secret@db, jdbc:postgresql:"
    })
    void otherUrlIsRefusedWithoutBeingShown(String url, String words) {
        assertThatThrownBy(() -> Database.resolveUrl(url, HOME))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource({"Account, account", "ODS.Order, ods.order", "账户, 账户"})
    void tableNameIsInLowerCase(String text, String name) {
        assertThat(TableName.parse(text)).hasToString(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a.b.c", "a.", "a b", "\"a\"", "etl_load_log", "二十二个汉字二十二个汉字二十二个汉字二十二个"})
    void wrongTableNameIsRefused(String text) {
        assertThatThrownBy(() -> TableName.parse(text)).isInstanceOf(IllegalArgumentException.class);
    }
}
