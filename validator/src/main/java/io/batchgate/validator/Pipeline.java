package io.batchgate.validator;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file once: the caller cuts chunks, all cores parse them, and the caller takes the results in order.
 *
 * <p>A reader never waits for chunks that another holds. It has two chunks of its own, borrows more only if they are free, and
 * itself parses a chunk that the pool has not got to. So a small file needs no other thread, and a stalled reader holds
 * up nobody.
 */
final class Pipeline<T> {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int OWN_CHUNKS = 2;
    private static final int MAX_CHUNKS = 2 * CORES + 2;
    private static final Semaphore SPARE_CHUNKS = new Semaphore(16);
    private static final Executor POOL = Executors.newFixedThreadPool(CORES, work -> {
        Thread thread = new Thread(work, "batchgate-parser");
        thread.setDaemon(true);
        return thread;
    });

    /** What one reading does with its chunks. */
    interface Stages<T> {
        ChunkParser newParser(Chunk chunk);

        /** Runs on the caller's thread, in order, before the chunk is parsed. */
        void beforeParsing(ChunkParser parser) throws IOException;

        /** Runs on any thread. */
        T prepare(ChunkParser parsed);

        /** Runs on the caller's thread, in order. */
        void accept(ChunkParser parsed, T prepared) throws IOException;
    }

    private final ChunkSplitter splitter;
    private final Stages<T> stages;
    private final Queue<ParseTask> tasks = new ArrayDeque<>();
    private final Deque<ChunkParser> idle = new ArrayDeque<>();
    private int borrowed;

    private Pipeline(ChunkSplitter splitter, Stages<T> stages) {
        this.splitter = splitter;
        this.stages = stages;
    }

    /** However this ends, no stage is still running afterwards. */
    static <T> void run(ChunkSplitter splitter, Stages<T> stages) throws IOException, UnreadableException {
        Pipeline<T> pipeline = new Pipeline<>(splitter, stages);
        try {
            pipeline.readAll();
        } catch (UnreadableException e) {
            pipeline.acceptAll();
            throw e;
        } finally {
            pipeline.tasks.forEach(Pipeline.ParseTask::abandon);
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

    /** Cuts a chunk, and returns whether more follow. */
    private boolean startNext() throws IOException, UnreadableException {
        ChunkParser parser = idle.isEmpty() ? stages.newParser(splitter.newChunk()) : idle.pop();
        if (!splitter.next(parser.chunk())) {
            return false;
        }
        stages.beforeParsing(parser);
        ParseTask task = new ParseTask(parser);
        tasks.add(task);
        if (parser.chunk().isLast()) {
            return false;
        }
        if (splitter.isOversized()) {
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
        T prepared = task.result();
        stages.accept(task.parser, prepared);
        idle.push(task.parser);
    }

    /** One chunk's work, done by whichever thread comes to it first. */
    private final class ParseTask {
        private final ReentrantLock lock = new ReentrantLock();
        private final ChunkParser parser;
        private boolean done;
        private @Nullable T prepared;
        private @Nullable Throwable failure;

        ParseTask(ChunkParser parser) {
            this.parser = parser;
        }

        void runIfFree() {
            if (lock.tryLock()) {
                try {
                    runOnce();
                } finally {
                    lock.unlock();
                }
            }
        }

        @SuppressWarnings("NullAway") // It is null only if the stage made it so.
        T result() {
            lock.lock();
            try {
                runOnce();
            } finally {
                lock.unlock();
            }
            if (failure instanceof RuntimeException exception) {
                throw exception;
            }
            if (failure instanceof Error error) {
                throw error;
            }
            return prepared;
        }

        void abandon() {
            lock.lock();
            try {
                done = true;
            } finally {
                lock.unlock();
            }
        }

        private void runOnce() {
            if (!done) {
                try {
                    parser.parse();
                    prepared = stages.prepare(parser);
                } catch (RuntimeException | Error e) {
                    failure = e;
                }
                done = true;
            }
        }
    }
}
