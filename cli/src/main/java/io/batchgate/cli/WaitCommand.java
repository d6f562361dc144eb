package io.batchgate.cli;

import com.google.common.base.Stopwatch;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.service.queries.JobReport;
import io.batchgate.gateway.service.queries.StatusQueries;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "wait")
final class WaitCommand extends HomeCommand {
    private static final long POLLING_MILLIS = 100;

    @Parameters(paramLabel = "PATH", descriptionKey = "path-or-job")
    private String subject;

    @Option(names = "--date", paramLabel = "DATE")
    private @Nullable LocalDate date;

    @Option(names = "--timeout", paramLabel = "TIME")
    private @Nullable Duration timeout;

    /** The file's receipt once it is final, or as it is when time runs out. */
    static Receipt awaitReceipt(StatusQueries queries, FilePath path, @Nullable Duration timeout)
            throws NameException, InterruptedException {
        Receipt first = queries.show(path).receipt();
        return poll(
                () -> queries.receipt(path, first.feed()),
                receipt -> receipt.state().isFinal(),
                timeout);
    }

    @Override
    public Integer call() throws NameException, InterruptedException {
        StatusQueries queries = queries();
        LocalDate jobDate = date;
        if (jobDate != null) {
            JobReport job = poll(
                    () -> queries.job(subject, jobDate), each -> each.state().isFinal(), timeout);
            return report(
                    JobOutput.line(job), job.state().isFinal(), job.state().isOver());
        }
        Receipt receipt = awaitReceipt(queries, FilePath.parse(subject), timeout);
        Message outcome = Message.about(Message.about(receipt.path(), receipt.state()), ReceiptText.note(receipt));
        return report(outcome, receipt.state().isFinal(), receipt.state() == Receipt.State.DONE);
    }

    private int report(Message outcome, boolean isFinal, boolean done) {
        if (!isFinal) {
            terminal().printError(Message.of("cli.timed-out", outcome));
            return ExitCode.TIMED_OUT;
        }
        out().println(outcome);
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
