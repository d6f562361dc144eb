package io.batchgate.gateway.service.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.util.concurrent.Uninterruptibles;
import io.batchgate.gateway.config.Limits;
import io.batchgate.loader.spi.Warehouse;
import io.batchgate.validator.DataFile;
import io.batchgate.validator.ReadLimits;
import io.batchgate.validator.Verdict;
import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.control.DigestAlgorithm;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.problem.RejectSink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.KeyGenerator;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the loops that a large file needs on made-up data in memory, so that Java has compiled them before the first real file.
 * Java uses the processor's AES instructions in bulk only after thousands of calls, which would take hundreds of megabytes.
 */
public final class WarmUp {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
    private static final int ROUNDS = 60;
    private static final int CALLS = 2000;
    private static final int PACKETS = 500;
    private static final int ROWS = 3000;
    /** The compiler drops a request for code that is no longer running, so the work is spread out. */
    private static final Duration PAUSE = Duration.ofMillis(25);

    private static final List<String> TYPES =
            List.of("bigint", "varchar(32)", "varchar(3)", "decimal(18,2)", "date", "timestamp", "text");
    private static final List<String> TEXTS = List.of("", "CNY", "转账", "王小明", "A款");
    /** The transcoder never remembers this character, so it stands for one that a real file has for the first time. */
    private static final String RARE_TEXT = "㐀";

    private WarmUp() {}

    /** Returns at once. It does nothing if Java runs without its optimizing compiler. */
    public static void start() {
        if (!System.getProperty("java.vm.info", "").contains("emulated-client")) {
            Thread thread = new Thread(WarmUp::run, "warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void run() {
        try {
            List<DataFile> files = files();
            for (int round = 0; round < ROUNDS; round++) {
                encryptAndHash();
                sealAndOpen();
                check(files.get(round % files.size()));
                Uninterruptibles.sleepUninterruptibly(PAUSE);
            }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            LOG.debug("The warm-up ended early", e);
        }
    }

    static List<DataFile> files() {
        return List.of(file(Charset.forName("GB18030"), ""), file(UTF_8, "\""));
    }

    static Verdict check(DataFile file) throws IOException {
        return file.check(ControlStatement.NOTHING, true, RejectSink.NONE, (columns, added) -> rows -> {
            Warehouse.warmUp(columns, rows);
            return () -> {};
        });
    }

    private static void encryptAndHash() throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, KeyGenerator.getInstance("AES").generateKey());

        List<MessageDigest> digests = List.of(DigestAlgorithm.SHA256.newDigest(), DigestAlgorithm.MD5.newDigest());
        byte[] bytes = new byte[256];
        for (int call = 0; call < CALLS; call++) {
            int length = 1 + call % bytes.length;
            cipher.update(bytes, 0, length, bytes);
            digests.forEach(digest -> digest.update(bytes, 0, length));
        }
    }

    /** As SSH does with each packet, whose length is authenticated but not encrypted. */
    private static void sealAndOpen() throws GeneralSecurityException {
        SecretKey key = KeyGenerator.getInstance("AES").generateKey();
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        byte[] packet = new byte[1024];
        for (int call = 0; call < PACKETS; call++) {
            GCMParameterSpec nonce = new GCMParameterSpec(
                    128, ByteBuffer.allocate(12).putInt(call).array());
            int length = 16 * (1 + call % 32);
            for (int mode : List.of(Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE)) {
                cipher.init(mode, key, nonce);
                cipher.updateAAD(packet, 0, Integer.BYTES);
                length = cipher.doFinal(packet, Integer.BYTES, length, packet, Integer.BYTES);
            }
        }
    }

    /** The values vary, since Java compiles only the branches that it has seen. */
    private static DataFile file(Charset encoding, String quote) {
        SplittableRandom random = new SplittableRandom(1);
        StringBuilder rows = new StringBuilder();
        for (int row = 0; row < ROWS; row++) {
            LocalDate day = LocalDate.ofEpochDay(random.nextInt(25_000));
            List<String> values = List.of(
                    Integer.toString(row),
                    Long.toString(random.nextLong() >> random.nextInt(Long.SIZE)),
                    row % 1000 == 0 ? RARE_TEXT : TEXTS.get(row % TEXTS.size()),
                    BigDecimal.valueOf(random.nextInt() >> random.nextInt(Integer.SIZE), row % 3)
                            .toPlainString(),
                    day.toString(),
                    day + " " + LocalTime.ofSecondOfDay(random.nextInt(86_400)),
                    TEXTS.get(random.nextInt(TEXTS.size())).repeat(random.nextInt(4)));
            rows.append(quote).append(String.join(quote + "|" + quote, values)).append(quote);
            rows.append(random.nextBoolean() ? "\n" : "\r\n");
        }
        byte[] bytes = rows.toString().getBytes(encoding);
        List<Column> columns = IntStream.range(0, TYPES.size())
                .mapToObj(index -> Column.of("c" + index, ColumnType.parse(TYPES.get(index))))
                .toList();
        // A check without a key writes no scratch file.
        return new DataFile(
                () -> new ByteArrayInputStream(bytes),
                Layout.of(Format.delimited(encoding, "|", null, Strings.emptyToNull(quote)), columns),
                LocalDate.EPOCH,
                true,
                new ReadLimits(Limits.DEFAULT.recordSize(), Path.of("")));
    }
}
