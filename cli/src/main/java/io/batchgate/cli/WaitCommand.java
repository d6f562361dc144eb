package io.batchgate.cli;

import com.google.common.base.Stopwatch;
import io.batchgate.gateway.operations.Operations;
import io.batchgate.gateway.receipts.Receipt;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "wait", description = "For schedulers: exits when a file is done (0), or rejected or failed (1).")
final class WaitCommand implements Callable<Integer> {
    private static final long POLLING_MILLIS = 100;

    private final Terminal terminal;

    @Mixin
    private HomeOption home;

    @Parameters(paramLabel = "PATH", description = "Such as CBS/20190620/EDW/CBS_LOAN_20190620_ALL_D.txt")
    private FilePath path;

    @Option(names = "--timeout", paramLabel = "TIME", description = "Such as 30s, 5m or 2h. Default: no limit.")
    private @Nullable Duration timeout;

    WaitCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The file's receipt once it is final, or as it is when time runs out. */
    static Receipt settled(Operations operations, FilePath path, @Nullable Duration timeout)
            throws NameException, InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        Receipt receipt = operations.show(path).receipt();
        while (!receipt.state().isFinal()
                && (timeout == null || waited.elapsed().compareTo(timeout) < 0)) {
            Thread.sleep(POLLING_MILLIS);
            receipt = operations.receipt(path).orElse(receipt);
        }
        return receipt;
    }

    @Override
    public Integer call() throws NameException, InterruptedException {
        Receipt receipt = settled(home.operations(terminal), path, timeout);
        String note = Table.printable(ReceiptText.note(receipt));
        String outcome = path + ": " + receipt.state() + (note.isEmpty() ? "" : ": " + note);
        if (!receipt.state().isFinal()) {
            terminal.err().println("batchgate: timed out; " + outcome);
            return ExitCode.TIMED_OUT;
        }
        terminal.out().println(outcome);
        return receipt.state() == Receipt.State.DONE ? ExitCode.SUCCESS : ExitCode.REJECTED_OR_FAILED;
    }
}
