package io.batchgate.gateway.upgrade;

import static io.batchgate.gateway.testing.Samples.path;

import java.nio.file.Path;

/** What each kept home holds. A later format's home may add to this, and never changes it. */
final class OldHome {
    static final Path KEPT = Path.of("src/test/homes");
    static final String WRITTEN = "2019-06-28T03:00";

    static final String ACCEPTED = path(20);
    static final String CORRECTED = path(21);
    static final String REJECTED = path(22);
    static final String GZIPPED = path(23);
    static final String WAITING = path(24);
    static final String CUT = path(25);
    /** Was accepted while its feed was paused. */
    static final String PENDING = path(26);

    static final String USER = "ann";
    static final String PASSWORD = "only for this test";

    private OldHome() {}

    /** The one row that was sent for a day. */
    static String row(int day) {
        return "账" + day + "|" + day + ".25\n";
    }
}
