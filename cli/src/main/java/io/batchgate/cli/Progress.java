package io.batchgate.cli;

import io.batchgate.message.Message;
import java.io.InputStream;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error. It shows only on a terminal, and only for work that takes a while. */
final class Progress implements AutoCloseable {
    private static final long SMALLEST = 2 << 20;

    private final Output err;
    private boolean shown;
    private @Nullable ProgressBar bar;

    Progress(Terminal terminal) {
        this.err = terminal.err();
        this.shown = terminal.interactive();
    }

    /** Shows a task, in the place of whatever the bar showed before. */
    void begin(Message task, long size) {
        close();
        if (shown && size >= SMALLEST) {
            bar = new ProgressBarBuilder()
                    .setTaskName(err.render(task))
                    .setInitialMax(size)
                    .setUnit(" MiB", 1 << 20)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(200)
                    .showSpeed()
                    .clearDisplayOnFinish()
                    .build();
        }
    }

    void reach(long bytes) {
        if (bar != null) {
            bar.stepTo(bytes);
        }
    }

    /** Follows the reading of a stream, which may be one of several at once. */
    synchronized InputStream follow(Message task, InputStream content, long size) {
        begin(task, size);
        ProgressBar current = bar;
        return current == null
                ? content
                : new ProxyInputStream(content) {
                    @Override
                    protected void afterRead(int count) {
                        current.stepBy(Math.max(count, 0));
                    }
                };
    }

    /** Clears the bar for good, since output follows. */
    void stop() {
        shown = false;
        close();
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
