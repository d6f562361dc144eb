package io.batchgate.cli;

import static io.batchgate.gateway.testing.Samples.LOADED;
import static io.batchgate.gateway.testing.Samples.PATH;
import static io.batchgate.message.Language.CHINESE;
import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.GatewayTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which language a command prints, and what stays the same in every language. */
class LanguageTest extends GatewayTest {
    private static final String CHINESE = "\\p{IsHan}";

    @Test
    void theOptionWorksBeforeAndAfterTheCommandAndWithHelp() throws IOException {
        home.write();
        assertThat(run("check-config").out(0)).doesNotContainPattern(CHINESE);
        assertThat(run("--language", "zh-CN", "check-config").out(0)).contains("配置正确");
        assertThat(run("check-config", "--language=zh-CN").out(0)).contains("配置正确");
        assertThat(run("--help", "--language", "zh-CN").out(0)).contains("用法：", "运行网关", "退出码", "显示本帮助");
        assertThat(run("user", "add", "--help", "--language", "zh-CN").out(0)).contains("添加用户", "--home");
        assertThat(run("--language", "zh-CN", "--version").out(0))
                .isEqualTo(run("--version").out(0));
        assertThat(run("token", "--language", "zh-CN").out(0)).doesNotContainPattern(CHINESE);
        assertThat(run("status", "--language", "fr").err(2)).contains("en or zh-CN");
    }

    @Test
    void initWritesTheLanguageWhichThenAppliesAlsoToSettingsErrors() throws IOException {
        assertThat(run("init", "--language", "zh-CN").out(0)).contains("启动网关", "sftp -P 2222");
        assertThat(home.home().settingsFile()).content().contains("\nlanguage: zh-CN\n");
        assertThat(run("check-config").out(0)).contains("配置正确");
        assertThat(run("check-config", "--language", "en").out(0)).doesNotContainPattern(CHINESE);
        assertThat(run("demo", "--help").out(0)).doesNotContainPattern(CHINESE);

        String chineseHome = home.home().folder().toString();
        Path elsewhere = folder.resolve("elsewhere");
        assertThat(Invocation.of(
                                elsewhere,
                                "long enough\n",
                                "user",
                                "add",
                                "night",
                                "--role",
                                "admin",
                                "--home",
                                chineseHome)
                        .out(0))
                .contains("可以登录控制台");

        Files.writeString(home.home().settingsFile(), "sorce: CBS\n", StandardOpenOption.APPEND);
        assertThat(run("check-config").err(2)).contains("sorce").containsPattern(CHINESE);
    }

    @ParameterizedTest
    @CsvSource({
        "statsu, 是否想输入 status",
        "user lsit, 未知命令“lsit”",
        "user, 缺少命令",
        "status --dat, 未知选项“--dat”",
        "status today, 多余的参数“today”",
        "status --date, 缺少 --date 的值",
        "status --date 20190620 --date 20190621, --date 只能指定一次",
        "status --date soon, “soon”不是 --date 的有效值：",
        "user add night --role boss, 可选值为 viewer、operator、admin",
        "skip account, 缺少 --date 的值",
        "show, 缺少 PATH 的值",
        "rerun account --date 20190620 --to 20190621, 请指定 --date"
    })
    void usageErrorsAreTranslated(String words, String expected) throws IOException {
        start(LOADED);
        assertThat(run((words + " --language zh-CN").split(" ")).err(2)).contains(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"en", "zh-CN"})
    void aRejectedValueIsShown(String language) throws IOException {
        start(LOADED);
        source.drop(PATH, "a|1.005\n");
        home.expect(PATH, Receipt.State.REJECTED);
        String file = Files.writeString(folder.resolve("CBS_ACCOUNT_20190620_ALL_D.txt"), "a|1.005\n")
                .toString();

        List<String> json = List.of(
                run("show", PATH, "--json", "--language", language).out(0),
                run("check", file, "--json", "--language", language).out(1));
        List<String> text = List.of(
                run("show", PATH, "--language", language).out(0),
                run("check", file, "--language", language).out(1),
                run("status", "--language", language).out(0),
                run("wait", PATH, "--language", language).out(1));

        assertThat(json).allSatisfy(output -> assertThat(output).contains("\"state\": \"rejected\"", "\"bad-value\""));
        assertThat(Stream.concat(json.stream(), text.stream())).allSatisfy(output -> {
            assertThat(output).contains("1.005");
            assertThat(Pattern.compile(CHINESE).matcher(output).find())
                    .as(output)
                    .isEqualTo(language.equals("zh-CN"));
        });
    }

    @Test
    void chineseColumnsLineUp() throws IOException {
        start(LOADED);
        source.drop(PATH, "a|1\n");
        home.expect(PATH, Receipt.State.DONE);

        assertThat(run("show", PATH, "--language", "zh-CN").out(0))
                .contains("\n  接口      account\n", "\n  接收时间  2", "\n  sha256    ");
        assertThat(run("status", "--language", "zh-CN").out(0))
                .startsWith("路径" + " ".repeat(PATH.length() - 4) + "  状态");
    }

    @Test
    void aDraftsCommentsAreTranslated() throws IOException {
        String sample = Files.writeString(folder.resolve("sample.csv"), "a,1\n").toString();
        assertThat(run("infer", sample, "--language", "zh-CN").out(0)).containsPattern("#.*" + CHINESE);
    }

    @Test
    void theDemoIsTranslated() {
        assertThat(run("demo", "--language", "zh-CN").out(0))
                .contains("核心系统", "80000.005")
                .doesNotContain("would be accepted", "***");
    }

    private Invocation run(String... arguments) {
        return Invocation.of(home.home().folder(), "", arguments);
    }
}
