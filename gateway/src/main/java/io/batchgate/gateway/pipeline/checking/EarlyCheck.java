package io.batchgate.gateway.pipeline.checking;

import com.google.common.util.concurrent.Uninterruptibles;
import io.batchgate.gateway.intake.GrowingUpload;
import io.batchgate.gateway.pipeline.loading.EarlyLoad;
import io.batchgate.transfer.WorkProgress;
import io.batchgate.validator.DataFile;
import io.batchgate.validator.Verdict;
import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.problem.RejectSink;
import io.batchgate.validator.rows.EarlyRows;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One reading of an upload while it arrives, which feeds an {@link EarlyLoad}. It knows no control file and decides
 * nothing: the version's own check takes it over, or it is undone.
 */
final class EarlyCheck implements AutoCloseable {
    private final GrowingUpload upload;
    private final CompletableFuture<Optional<EarlyLoad>> begun = new CompletableFuture<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);

    private volatile WorkProgress progress = WorkProgress.current();
    private volatile @Nullable Verdict verdict;

    EarlyCheck(GrowingUpload upload) {
        this.upload = upload;
    }

    GrowingUpload upload() {
        return upload;
    }

    /** Runs on a thread of its own. {@link #end} must follow, however it ends. */
    void read(DataFile file, EarlyLoad load) throws IOException {
        progress = WorkProgress.begin();
        Verdict found = file.check(ControlStatement.NOTHING, false, RejectSink.NONE, (columns, added) -> {
            EarlyRows.Taker taker = load.rowsOf(upload::sha256).open(columns, added);
            if (taker.equals(EarlyRows.Taker.NONE)) {
                // Only the slots for loads limit how many of these run at once.
                upload.abandon();
            } else {
                begun.complete(Optional.of(load));
            }
            return taker;
        });
        verdict = found.rows() == null ? null : found;
    }

    /** Returns whether the load has all rows. */
    boolean end() {
        begun.complete(Optional.empty());
        if (verdict == null) {
            close();
        }
        ended.countDown();
        return verdict != null;
    }

    /** Empty if the warehouse took no rows. The answer takes a few seconds at most. */
    Optional<EarlyLoad> load() {
        return begun.join();
    }

    /** The verdict without a control file, once the load has all rows. It is empty if the reading stopped before the end. */
    Optional<Verdict> await(CheckWatch watch) throws IOException {
        try {
            while (!ended.await(100, TimeUnit.MILLISECONDS)) {
                watch.look();
                if (progress.takeAdvance()) {
                    WorkProgress.current().advance();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        return Optional.ofNullable(verdict);
    }

    /** Returns whether it has been closed in that time. */
    boolean awaitClose(Duration most) {
        return Uninterruptibles.awaitUninterruptibly(closed, most);
    }

    /** Stops the reading, and undoes the load unless that has been allowed to commit. */
    @Override
    public void close() {
        upload.abandon();
        begun.getNow(Optional.empty()).ifPresent(EarlyLoad::abandon);
        closed.countDown();
    }
}
