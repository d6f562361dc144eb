package io.batchgate.gateway.ports.sftp;

import static io.batchgate.gateway.testing.Samples.FETCHED;
import static io.batchgate.gateway.testing.Samples.FOLDER;
import static io.batchgate.gateway.testing.Samples.PATH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.gateway.testing.GatewayTest;
import io.batchgate.gateway.testing.Run;
import io.batchgate.transfer.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.sshd.sftp.client.SftpClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each system is answered in its own language. */
class SftpLanguageTest extends GatewayTest {

    @BeforeEach
    void startWithAChineseSource() throws IOException {
        home.system("CBS", "language: zh-CN");
        start(FETCHED);
    }

    @Test
    void aStatusIsInTheSystemsLanguage() {
        assertThatThrownBy(() -> source.list("/missing")).hasMessageContaining("文件或目录不存在");
        assertThatThrownBy(() -> gateway.login("EDW").list("/missing")).hasMessageContaining("No such file");
    }

    @Test
    void aRefusalStartsWithItsCodeInEveryLanguage() throws IOException {
        source.put(PATH, "1|1\n");
        assertThatThrownBy(() -> source.sftp().setStat(PATH, new SftpClient.Attributes().size(1)))
                .hasMessage("not-allowed: 只能在文件打开期间设置其大小");
    }

    @Test
    void openSshShowsChinese() throws Exception {
        Path file = Files.createFile(folder.resolve("wrong.txt"));
        Run refused = Run.of("put " + file + " /" + FOLDER + "/wrong.txt", openSsh("sftp", "CBS", "-b-"));
        assertThat(refused.output()).containsPattern("batchgate: bad-name: .*\\p{IsHan}");
        assertThat(Run.of("", openSsh("ssh", "CBS", "-T")).output()).contains("batchgate: 本服务器只提供 SFTP");
        assertThat(Run.of("", openSsh("ssh", "EDW", "-T")).output())
                .contains("batchgate: this server offers only SFTP");
    }

    private List<String> openSsh(String program, String system, String option) {
        return List.of(
                Programs.require(program).toString(),
                "-F/dev/null",
                "-oStrictHostKeyChecking=no",
                "-oUserKnownHostsFile=/dev/null",
                "-oIdentitiesOnly=yes",
                "-oBatchMode=yes",
                "-oPort=" + gateway.port(),
                "-i" + home.key(system),
                option,
                system + "@127.0.0.1");
    }
}
