package io.batchgate.benchmark;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import java.util.Locale;
import java.util.stream.IntStream;

/** Times two ways of doing one job, in turns, so that both meet the same machine. */
final class Race {
    private static final int ROUNDS = 3;

    private Race() {}

    @FunctionalInterface
    interface Work {
        void run() throws Exception;
    }

    /** Does the job once, and returns the seconds that count. */
    @FunctionalInterface
    interface Runner {
        double seconds() throws Exception;
    }

    static double time(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    /** Prints the median ratio of the times, after one round that warms both up. */
    static void run(String title, String peer, Runner ours, Runner theirs) throws Exception {
        print(title, peer, inTurns(ours, theirs));
    }

    static void print(String title, String peer, Medians times) {
        System.out.printf(
                Locale.ROOT,
                "%-58s %5.2f of the time of %s (%.2f to %.2f; %.3f s, %.3f s)%n",
                title,
                times.ratio(),
                peer,
                times.lowest(),
                times.highest(),
                times.own(),
                times.other());
    }

    /** The same for bytes per second. The runners return their seconds for a gigabyte. */
    static void rates(String title, String peer, Runner ours, Runner theirs) throws Exception {
        Medians times = inTurns(ours, theirs);
        System.out.printf(
                Locale.ROOT,
                "%-58s %5.2f of the bytes per second of %s (%.2f to %.2f; %.0f MB/s, %.0f MB/s)%n",
                title,
                1 / times.ratio(),
                peer,
                1 / times.highest(),
                1 / times.lowest(),
                1000 / times.own(),
                1000 / times.other());
    }

    /** The medians of some rounds, and the range of their ratios. */
    record Medians(double ratio, double lowest, double highest, double own, double other) {
        static Medians of(double[] own, double[] other) {
            double[] ratios = IntStream.range(0, own.length)
                    .mapToDouble(round -> own[round] / other[round])
                    .toArray();
            return new Medians(median(ratios), Doubles.min(ratios), Doubles.max(ratios), median(own), median(other));
        }
    }

    private static Medians inTurns(Runner ours, Runner theirs) throws Exception {
        ours.seconds();
        theirs.seconds();
        double[] own = new double[ROUNDS];
        double[] other = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            own[round] = ours.seconds();
            other[round] = theirs.seconds();
        }
        return Medians.of(own, other);
    }

    static void report(String title, Runner runner) throws Exception {
        double[] seconds = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            seconds[round] = runner.seconds();
        }
        System.out.printf(Locale.ROOT, "%-58s %5.2f s%n", title, median(seconds));
    }

    private static double median(double[] values) {
        return Quantiles.median().compute(values);
    }
}
