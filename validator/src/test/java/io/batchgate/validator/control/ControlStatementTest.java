package io.batchgate.validator.control;

import static io.batchgate.message.Language.ENGLISH;
import static io.batchgate.validator.control.DigestAlgorithm.MD5;
import static io.batchgate.validator.control.DigestAlgorithm.SHA256;
import static io.batchgate.validator.control.DigestAlgorithm.SM3;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.batchgate.validator.control.ControlSyntax.Field;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import io.batchgate.validator.rows.Content;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ControlStatementTest {
    private static final String NAME = "CBS_ACCOUNT_20190620_ALL_D.txt";

    // The digests of "abc".
    private static final String MD5_HEX = "900150983cd24fb0d6963f7d28e17f72";
    private static final String SHA256_HEX = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    private static final String SM3_HEX = "66c7f0f462eeedd9d1f2d46bdc10e4e24167c4875cf2f7a2297da02b8f4ba8e0";
    private static final Content ABC = () -> new ByteArrayInputStream("abc".getBytes(UTF_8));
    private static final Content UNREAD = () -> {
        throw new IOException("The upload need not be read");
    };

    static Stream<Arguments> layouts() {
        ControlStatement md5 = digest(MD5, MD5_HEX);
        ControlStatement sha256 = digest(SHA256, SHA256_HEX);
        String upper = MD5_HEX.toUpperCase(Locale.ROOT);
        return Stream.of(
                arguments("", "UTF-8", ControlStatement.NOTHING),
                arguments("\ufeff \r\n", "UTF-16LE", ControlStatement.NOTHING),
                arguments(upper + "\r\n\u001a", "UTF-8", md5),
                arguments("\ufeff" + MD5_HEX + " *NAME\n", "UTF-8", md5),
                arguments(SHA256_HEX + "  /my data/NAME\r\n", "UTF-16", sha256),
                arguments("\\" + MD5_HEX + "  C:\\\\out\\\\NAME\n", "UTF-8", md5),
                arguments(MD5_HEX + "  -\n", "UTF-8", md5),
                arguments("MD5 (NAME) = " + MD5_HEX, "UTF-8", md5),
                arguments("SHA2-256(./NAME)= " + SHA256_HEX, "UTF-8", sha256),
                arguments("(stdin)= " + SHA256_HEX, "UTF-8", sha256),
                arguments("SM3(NAME)= " + SM3_HEX, "UTF-8", digest(SM3, SM3_HEX)),
                arguments(
                        "MD5 hash of C:\\SHA1\\NAME:\r\n" + upper
                                + "\r\nCertUtil: -hashfile command completed successfully.\r\n",
                        "UTF-8",
                        md5),
                arguments(
                        "MD5 哈希(文件 NAME):\r\n" + MD5_HEX.replaceAll("..", "$0 ")
                                + "\r\nCertUtil: -hashfile 命令成功完成。\r\n",
                        "GBK",
                        md5),
                arguments(
                        "SHA256-Hash von NAME:\r\n" + SHA256_HEX
                                + "\r\nCertUtil: -hashfile-Befehl wurde erfolgreich ausgeführt.",
                        "IBM850",
                        sha256),
                arguments(
                        "Hachage MD5 de NAME\u00a0:\r\n" + MD5_HEX
                                + "\r\nCertUtil\u00a0: -hashfile La commande s’est terminée.",
                        "windows-1252",
                        md5),
                arguments("NAME 27", "UTF-8", counts(27L, null)),
                arguments("NAME 27 2019-06-20", "UTF-8", counts(27L, null)),
                arguments("out/NAME | 00000000000000000027 | 2", "UTF-8", counts(27L, 2L)),
                arguments("NAME$27$2$20190620$20190621010239$\n", "UTF-8", counts(27L, 2L)),
                arguments("-,3," + MD5_HEX, "UTF-8", new ControlStatement(3L, null, md5.digests(), Map.of())),
                arguments(
                        "Bytes = 3\nrows=1\nversion=2\nsha256=" + SHA256_HEX + "\nsum.Balance=-1200.50\n",
                        "UTF-8",
                        new ControlStatement(3L, 1L, sha256.digests(), Map.of("balance", new BigDecimal("-1200.50")))));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void reads(String text, String charset, ControlStatement expected) throws Exception {
        assertThat(parse(text, charset, ControlSyntax.DEFAULT)).isEqualTo(expected);
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments("done", "fits no layout"),
                arguments("NAME", "'name bytes rows'"),
                arguments("NAME many", "fits no layout"),
                arguments("NAME 27 -2", "fits no layout"),
                arguments("NAME 99999999999999999999", "fits no layout"),
                arguments("NAME 1\nNAME 2", "fits no layout"),
                arguments("\0\0", "'\\x00\\x00'"),
                arguments("OTHER.txt 27 2", "another file, 'OTHER.txt'"),
                arguments(MD5_HEX + "  OTHER.txt", "another file"),
                arguments("MD5 hash of OTHER.txt:\n" + MD5_HEX + "\nCertUtil: done", "another file"),
                arguments("SHA1 hash of NAME:\n" + "a".repeat(40) + "\nCertUtil: done", "'SHA1'"),
                arguments("SHA3-256(NAME)= " + SHA256_HEX, "'SHA3-256'"),
                arguments("a".repeat(40) + "  NAME", "32 hex digits"),
                arguments("md5=" + SHA256_HEX, "32 hex digits"),
                arguments(MD5_HEX + "\n" + "0".repeat(32), "two different"),
                arguments("row=5", "unknown key 'row'"),
                arguments("rows=", "whole number"),
                arguments("rows=1\nROWS=1", "twice"),
                arguments("sum.balance=1E+9", "plain number"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void refuses(String text, String says) {
        assertThatThrownBy(() -> parse(text, "UTF-8", ControlSyntax.DEFAULT))
                .isInstanceOfSatisfying(
                        BadControlException.class,
                        e -> assertThat(e.message().render(ENGLISH)).contains(says));
    }

    @Test
    void followsTheFeedsSyntax() throws Exception {
        ControlSyntax syntax = new ControlSyntax(".SM3", List.of(Field.NAME, Field.ROWS, Field.BYTES));

        assertThat(parse("NAME 2 27", "UTF-8", syntax)).isEqualTo(counts(27L, 2L));
        assertThat(parse(SM3_HEX + "  NAME", "UTF-8", syntax)).isEqualTo(digest(SM3, SM3_HEX));
        assertThatThrownBy(() -> parse("NAME 2", "UTF-8", syntax)).hasMessageContaining("'name rows bytes'");
    }

    @Test
    void comparesDigests() throws Exception {
        ControlStatement all =
                new ControlStatement(3L, null, Map.of(MD5, MD5_HEX, SHA256, SHA256_HEX, SM3, SM3_HEX), Map.of());

        assertThat(all.compareUpload(3, SHA256_HEX, ABC)).isEmpty();
        assertThat(digest(SM3, SHA256_HEX).compareUpload(3, SHA256_HEX, ABC))
                .extracting(Problem::code)
                .containsExactly(ProblemCode.DIGEST_MISMATCH);
    }

    @Test
    void readsTheUploadOnlyWhenItMust() throws Exception {
        ControlStatement wrongSize = new ControlStatement(4L, null, Map.of(MD5, MD5_HEX), Map.of());

        assertThat(wrongSize.compareUpload(3, SHA256_HEX, UNREAD))
                .extracting(Problem::code)
                .containsExactly(ProblemCode.SIZE_MISMATCH);
        assertThat(digest(SHA256, SHA256_HEX).compareUpload(3, SHA256_HEX, UNREAD))
                .isEmpty();
    }

    @Property(tries = 2000, seed = "1")
    void contentIsNeverTakenForAnEmptyMarker(@ForAll long seed) {
        List<String> pieces =
                List.of("NAME", MD5_HEX, "MD5", "(", ")", "=", " ", "|", "$", "\n", "5", "rows", "sum.", "-", "é");
        String text = new Random(seed)
                .ints(1 + (seed & 7), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
        try {
            assertThat(parse(text, "ISO-8859-1", ControlSyntax.DEFAULT).equals(ControlStatement.NOTHING))
                    .isEqualTo(text.isBlank());
        } catch (BadControlException e) {
            assertThat(e).hasMessageStartingWith("the control file");
        }
    }

    private static ControlStatement parse(String text, String charset, ControlSyntax syntax)
            throws BadControlException {
        return ControlStatement.parse(
                text.replace("NAME", NAME).getBytes(Charset.forName(charset)), syntax, NAME::equals);
    }

    private static ControlStatement digest(DigestAlgorithm algorithm, String hex) {
        return new ControlStatement(null, null, Map.of(algorithm, hex), Map.of());
    }

    private static ControlStatement counts(Long bytes, Long rows) {
        return new ControlStatement(bytes, rows, Map.of(), Map.of());
    }
}
