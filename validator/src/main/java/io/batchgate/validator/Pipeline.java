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
    private static final int MOST_CHUNKS = 2 * CORES + 2;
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

    private final ChunkCutter cutter;
    private final Stages<T> stages;
    private final Queue<Job> jobs = new ArrayDeque<>();
    private final Deque<ChunkParser> idle = new ArrayDeque<>();
    private int borrowed;

    private Pipeline(ChunkCutter cutter, Stages<T> stages) {
        this.cutter = cutter;
        this.stages = stages;
    }

    /** However this ends, no stage is still running afterwards. */
    static <T> void run(ChunkCutter cutter, Stages<T> stages) throws IOException, UnreadableException {
        Pipeline<T> pipeline = new Pipeline<>(cutter, stages);
        try {
            pipeline.readAll();
        } catch (UnreadableException e) {
            pipeline.acceptAll();
            throw e;
        } finally {
            pipeline.jobs.forEach(Pipeline.Job::abandon);
            SPARE_CHUNKS.release(pipeline.borrowed);
        }
    }

    private void readAll() throws IOException, UnreadableException {
        while (startNext()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("Interrupted while reading a file");
            }
            if (jobs.size() == OWN_CHUNKS + borrowed) {
                if (jobs.size() < MOST_CHUNKS && SPARE_CHUNKS.tryAcquire()) {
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
        ChunkParser parser = idle.isEmpty() ? stages.newParser(cutter.newChunk()) : idle.pop();
        if (!cutter.next(parser.chunk())) {
            return false;
        }
        stages.beforeParsing(parser);
        Job job = new Job(parser);
        jobs.add(job);
        if (parser.chunk().isLast()) {
            return false;
        }
        if (cutter.isOversized()) {
            acceptAll();
            idle.remove(parser);
        } else {
            POOL.execute(job::runIfFree);
        }
        return true;
    }

    private void acceptAll() throws IOException {
        while (!jobs.isEmpty()) {
            acceptOldest();
        }
    }

    private void acceptOldest() throws IOException {
        Job job = jobs.remove();
        T prepared = job.result();
        stages.accept(job.parser, prepared);
        idle.push(job.parser);
    }

    /** One chunk's work, done by whichever thread comes to it first. */
    private final class Job {
        private final ReentrantLock lock = new ReentrantLock();
        private final ChunkParser parser;
        private boolean done;
        private @Nullable T prepared;
        private @Nullable Throwable failure;

        Job(ChunkParser parser) {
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
