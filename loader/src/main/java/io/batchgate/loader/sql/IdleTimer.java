package io.batchgate.loader.sql;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Closes what is kept open for further work, on one thread that does not keep the process alive. */
public final class IdleTimer {
    private static final ScheduledExecutorService TIMER = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "warehouse-idle");
        thread.setDaemon(true);
        return thread;
    });

    private IdleTimer() {}

    public static Future<?> after(Duration delay, Runnable close) {
        return TIMER.schedule(close, delay.toMillis(), TimeUnit.MILLISECONDS);
    }
}
