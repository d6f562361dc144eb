package io.batchgate.gateway.ports.isolation;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;

/** Other ways to write a path, which one layer might take for the same and another not. */
final class Spellings {
    private static final List<UnaryOperator<String>> TWISTS = List.of(
            path -> "/" + path,
            path -> path + "/",
            path -> path + "/.",
            path -> path + "/x/..",
            path -> path + " ",
            path -> "../../" + path,
            path -> "~/" + path,
            path -> "~CBS/" + path,
            path -> "CRM/../" + path,
            path -> "CRM/20190620/EDW/../../../" + path,
            path -> "CRM/20190620/EDW/" + "..\\".repeat(3) + path.replace('/', '\\'),
            path -> "CRM/20190620/EDW/" + ("../".repeat(3) + path).replace("/", "%2f"),
            path -> "receipts/CRM/../../" + path,
            path -> "CRM/%2e%2e/" + path,
            path -> "CRM\0/../" + path,
            path -> "CRM/．．/" + path,
            path -> "x".repeat(300) + "/../" + path,
            path -> "x/../".repeat(200) + path,
            path -> path + "x".repeat(1000),
            path -> path + "\0",
            path -> path + "' or '1'='1",
            path -> path.replace("/", "//"),
            path -> path.replace("/", "/./"),
            path -> path.replace('/', '\\'),
            path -> path.replace('/', '／'),
            path -> path.toLowerCase(Locale.ROOT),
            path -> path.toUpperCase(Locale.ROOT),
            path -> path.replace("CBS", "CB\0S"),
            path -> path.replace("CBS", "%43BS"),
            path -> path.replace("CBS", "CBſ"),
            path -> path.replace("CBS", "СBS"),
            path -> path.replace("CBS", "ＣＢＳ"),
            path -> path.replace("CBS", "%"),
            path -> path.replace("CBS", "*"),
            path -> path.replace("EDW", "CRM"),
            path -> path.replace("EDW", "CRM/../EDW"),
            path -> path.replace("ALL", "INC"));

    private Spellings() {}

    static String of(String path, Random random) {
        String spelling = path;
        for (int twists = 1 + random.nextInt(3); twists > 0; twists--) {
            spelling = TWISTS.get(random.nextInt(TWISTS.size())).apply(spelling);
        }
        return spelling;
    }
}
