package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.cli.demo.Sender;
import io.batchgate.gateway.service.queries.StatusQueries;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.apache.sshd.sftp.common.SftpException;

/** The story that the demo tells. Everything it prints is what the gateway answered. */
record DemoNight(Sender sender, StatusQueries operations, PrintStream out) {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Charset GB18030 = Charset.forName("GB18030");
    private static final String LOANS = """
            loan_no,borrower,principal,due
            L-0001,王芳,250000.00,2031-06-20
            L-0002,"Chen, Wu & Partners",%s,2029/12/31
            """;

    void play() throws IOException, InterruptedException, NameException, WarehouseException {
        LocalDate date = operations.currentDate();
        FilePath accounts = SampleHome.path("DEPOSIT-ACCOUNT", date);
        FilePath loans = SampleHome.path("LOAN", date);

        heading("1. The core banking system drops a good file");
        drop(accounts, SampleHome.ACCOUNTS.getBytes(UTF_8));

        heading("2. A wrong name is refused before any byte moves");
        String misspelt = loans.folder() + "/" + loans.fileName().replace("LOAN", "LAON");
        out.println(misspelt);
        try {
            sender.put(misspelt, new byte[0]);
        } catch (SftpException refusal) {
            out.println("  " + refusal.getMessage());
        }

        heading("3. A file that would lose half a cent is rejected, and loads nothing");
        drop(loans, LOANS.formatted("80000.005").getBytes(GB18030));

        heading("4. The sender mends it");
        drop(loans, LOANS.formatted("80000.01").getBytes(GB18030));

        heading("5. A correction takes the place of the old rows");
        drop(accounts, SampleHome.ACCOUNTS.replace("980.00", "1980.00").getBytes(UTF_8));

        heading("batchgate status");
        ReceiptText.printTable(operations.status(date), out);
        for (String table : List.of("deposit_account", "loan")) {
            String sql = "select * from " + table + " order by 1";
            heading("batchgate query warehouse '" + sql + "'");
            QueryOutput rows = QueryOutput.table(out);
            operations.query("warehouse", sql, PATIENCE, rows);
            rows.finish();
        }
    }

    private void drop(FilePath path, byte[] data) throws IOException, InterruptedException, NameException {
        sender.put(path.toString(), data);
        sender.put(path + ".ok", SampleHome.controlFor(data));
        out.println(path);
        ReceiptText.print(WaitCommand.settled(operations, path, PATIENCE), out);
    }

    private void heading(String text) {
        out.flush();
        out.println("\n== " + text);
    }
}
