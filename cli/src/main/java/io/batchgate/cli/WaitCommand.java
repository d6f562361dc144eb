package io.batchgate.cli;

import com.google.common.base.Stopwatch;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.service.queries.JobReport;
import io.batchgate.gateway.service.queries.StatusQueries;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        description = "For schedulers: exits when a file or job is done (0), or rejected or failed (1).")
final class WaitCommand implements Callable<Integer> {
    private static final long POLLING_MILLIS = 100;

    private final Terminal terminal;

    @Mixin
    private HomeOption home;

    @Parameters(
            paramLabel = "PATH",
            description = "Such as CBS/20190620/EDW/CBS_LOAN_20190620_ALL_D.txt or, with --date, a job.")
    private String subject;

    @Option(names = "--date", paramLabel = "DATE", description = "The job's business date, such as 20190620.")
    private @Nullable LocalDate date;

    @Option(names = "--timeout", paramLabel = "TIME", description = "Such as 30s, 5m or 2h. Default: no limit.")
    private @Nullable Duration timeout;

    WaitCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The file's receipt once it is final, or as it is when time runs out. */
    static Receipt settled(StatusQueries operations, FilePath path, @Nullable Duration timeout)
            throws NameException, InterruptedException {
        Receipt first = operations.show(path).receipt();
        return poll(
                () -> operations.receipt(path, first.feed()),
                receipt -> receipt.state().isFinal(),
                timeout);
    }

    @Override
    public Integer call() throws NameException, InterruptedException {
        StatusQueries operations = home.operations(terminal);
        LocalDate jobDate = date;
        if (jobDate != null) {
            JobReport job = poll(() -> operations.job(subject, jobDate), JobReport::isFinal, timeout);
            return report(JobOutput.line(job), job.isFinal(), job.isOver());
        }
        Receipt receipt = settled(operations, FilePath.parse(subject), timeout);
        String note = Table.printable(ReceiptText.note(receipt));
        return report(
                receipt.path() + ": " + receipt.state() + (note.isEmpty() ? "" : ": " + note),
                receipt.state().isFinal(),
                receipt.state() == Receipt.State.DONE);
    }

    private int report(String outcome, boolean isFinal, boolean done) {
        if (!isFinal) {
            terminal.err().println("batchgate: timed out; " + outcome);
            return ExitCode.TIMED_OUT;
        }
        terminal.out().println(outcome);
        return done ? ExitCode.SUCCESS : ExitCode.REJECTED_OR_FAILED;
    }

    private static <T> T poll(Supplier<T> look, Predicate<T> isFinal, @Nullable Duration timeout)
            throws InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        T seen = look.get();
        while (!isFinal.test(seen) && (timeout == null || waited.elapsed().compareTo(timeout) < 0)) {
            Thread.sleep(POLLING_MILLIS);
            seen = look.get();
        }
        return seen;
    }
}
