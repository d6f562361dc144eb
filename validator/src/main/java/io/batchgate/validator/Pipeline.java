package io.batchgate.validator;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file once: the caller splits it into chunks, all cores parse them, and the caller takes the results in order.
 *
 * <p>A reader never waits for chunks that another holds. It has two chunks of its own, borrows more only if they are free, and
 * itself parses a chunk that the pool has not got to. So a small file needs no other thread, and a stalled reader holds
 * up nobody.
 */
final class Pipeline {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int OWN_CHUNKS = 2;
    private static final int MAX_CHUNKS = 2 * CORES + 2;
    private static final Semaphore SPARE_CHUNKS = new Semaphore(16);
    private static final Executor POOL = Executors.newFixedThreadPool(CORES, work -> {
        Thread thread = new Thread(work, "batchgate-parser");
        thread.setDaemon(true);
        return thread;
    });

    private final ChunkSource source;
    private final Function<Chunk, ChunkParser> parsers;
    private final Function<ChunkParser, IORunnable> stage;
    private final Queue<ParseTask> tasks = new ArrayDeque<>();
    private final Deque<ChunkParser> idle = new ArrayDeque<>();
    private int borrowed;

    private Pipeline(
            ChunkSource source, Function<Chunk, ChunkParser> parsers, Function<ChunkParser, IORunnable> stage) {
        this.source = source;
        this.parsers = parsers;
        this.stage = stage;
    }

    /**
     * However this ends, no stage is still running afterwards.
     *
     * @param stage runs on any thread. What it returns runs on the caller's thread, in order.
     */
    static void run(ChunkSource source, Function<Chunk, ChunkParser> parsers, Function<ChunkParser, IORunnable> stage)
            throws IOException, UnreadableException {
        Pipeline pipeline = new Pipeline(source, parsers, stage);
        try {
            pipeline.readAll();
        } catch (UnreadableException e) {
            pipeline.acceptAll();
            throw e;
        } finally {
            pipeline.tasks.forEach(ParseTask::abandon);
            SPARE_CHUNKS.release(pipeline.borrowed);
        }
    }

    private void readAll() throws IOException, UnreadableException {
        while (startNext()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("Interrupted while reading a file");
            }
            if (tasks.size() == OWN_CHUNKS + borrowed) {
                if (tasks.size() < MAX_CHUNKS && SPARE_CHUNKS.tryAcquire()) {
                    borrowed++;
                } else {
                    acceptOldest();
                }
            }
        }
        acceptAll();
    }

    /** Reads a chunk, and returns whether more follow. */
    private boolean startNext() throws IOException, UnreadableException {
        ChunkParser parser = idle.isEmpty() ? parsers.apply(source.newChunk()) : idle.pop();
        if (!source.next(parser.chunk())) {
            return false;
        }
        parser.loadDuplicates();
        ParseTask task = new ParseTask(parser);
        tasks.add(task);
        if (parser.chunk().isLast()) {
            return false;
        }
        if (source.isOversized()) {
            acceptAll();
            idle.remove(parser);
        } else {
            POOL.execute(task::runIfFree);
        }
        return true;
    }

    private void acceptAll() throws IOException {
        while (!tasks.isEmpty()) {
            acceptOldest();
        }
    }

    private void acceptOldest() throws IOException {
        ParseTask task = tasks.remove();
        task.result().run();
        idle.push(task.parser);
    }

    /** One chunk's work, done by whichever thread comes to it first. */
    private final class ParseTask {
        private final AtomicBoolean claimed = new AtomicBoolean();
        private final Semaphore finished = new Semaphore(0);
        private final ChunkParser parser;
        private @Nullable IORunnable prepared;
        private @Nullable Throwable failure;

        ParseTask(ChunkParser parser) {
            this.parser = parser;
        }

        void runIfFree() {
            if (!claimed.getAndSet(true)) {
                try {
                    parser.parse();
                    prepared = stage.apply(parser);
                } catch (RuntimeException | Error e) {
                    failure = e;
                } finally {
                    finished.release();
                }
            }
        }

        IORunnable result() {
            runIfFree();
            finished.acquireUninterruptibly();
            if (failure instanceof RuntimeException exception) {
                throw exception;
            }
            if (failure instanceof Error error) {
                throw error;
            }
            return requireNonNull(prepared);
        }

        /** Keeps the work from starting, or else waits for its end. */
        void abandon() {
            if (claimed.getAndSet(true)) {
                finished.acquireUninterruptibly();
            }
        }
    }
}
