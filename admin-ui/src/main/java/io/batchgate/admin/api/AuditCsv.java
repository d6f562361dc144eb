package io.batchgate.admin.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.message.Language;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** The audit trail for a spreadsheet, in which no text can become a formula. */
final class AuditCsv {
    private static final int ENTRIES_AT_ONCE = 2000;

    /** Where a cell may begin with a formula's sign. In much of Europe, Excel also begins a cell after a semicolon. */
    private static final Pattern FORMULA = Pattern.compile("(^|[;\\t\\r\\n])(?=[\\s\\p{Z}\\p{C}\"]*[=+\\-@＝＋－＠])");

    private AuditCsv() {}

    static void write(ConsoleService service, AuditEntry.Search search, Language language, OutputStream out)
            throws IOException {
        Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        // Without a byte order mark, Excel takes the machine's code page.
        text.write('\uFEFF');
        CSVPrinter csv = new CSVPrinter(text, CSVFormat.RFC4180);
        csv.printRecord("time", "kind", "who", "address", "about", "message");
        List<AuditEntry> entries = service.audit(search, ENTRIES_AT_ONCE);
        while (!entries.isEmpty()) {
            for (AuditEntry entry : entries) {
                csv.printRecord(
                        ApiJson.time(entry.at(), service.clock().getZone()),
                        entry.kind(),
                        inert(entry.who()),
                        inert(entry.address()),
                        inert(entry.about()),
                        inert(entry.message().render(language)));
            }
            long last = entries.get(entries.size() - 1).id();
            entries = service.audit(
                    new AuditEntry.Search(search.from(), search.until(), search.kind(), search.text(), last),
                    ENTRIES_AT_ONCE);
        }
        csv.flush();
    }

    static String inert(@Nullable String text) {
        return text == null ? "" : FORMULA.matcher(text).replaceAll("$1'");
    }
}
