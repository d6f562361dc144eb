package io.batchgate.gateway.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Files and settings that many tests start from. */
public final class Samples {
    public static final String FOLDER = "CBS/20190620/EDW";
    public static final String PATH = path(20);
    public static final String COLUMNS = """
            source: CBS
            name: ACCOUNT
            columns:
              - { name: id, type: varchar(8) }
              - { name: balance, type: "decimal(18,2)" }
            """;
    public static final String FETCHED = COLUMNS + "targets: { EDW: {} }\n";
    public static final String LOADED =
            COLUMNS + "targets: { EDW: { load: { database: warehouse, table: account } } }\n";

    private Samples() {}

    /** The sample feed's file for a day of June 2019. */
    public static String path(int day) {
        return "CBS/201906%1$02d/EDW/CBS_ACCOUNT_201906%1$02d_ALL_D.txt".formatted(day);
    }

    public static LocalDate date(int day) {
        return LocalDate.of(2019, 6, day);
    }

    public static String records(int count) {
        return IntStream.range(0, count).mapToObj(id -> id + "|" + id + ".25\n").collect(Collectors.joining());
    }

    public static String sha256(String text) {
        return Hashing.sha256().hashString(text, UTF_8).toString();
    }

    public static String controlFor(String data) {
        return "bytes=" + data.getBytes(UTF_8).length + "\nsha256=" + sha256(data) + "\n";
    }

    public static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
