package io.batchgate.transfer.pgp;

import io.batchgate.transfer.testing.GnuPg;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** One GnuPG for a test class, with keys for us ({@code hq}), our partner ({@code sub}) and a third party ({@code other}). */
abstract class WithGnuPgKeys {
    static GnuPg gpg;
    static OwnKeys hq;
    static PartnerKey sub;

    @BeforeAll
    static void makeKeys() throws IOException {
        gpg = new GnuPg();
        List.of("hq", "sub", "other").forEach(gpg::generate);
        hq = PgpMessages.own(gpg, "hq");
        sub = PgpMessages.partner(gpg, "sub");
    }

    @AfterAll
    static void stopGnuPg() {
        if (gpg != null) {
            gpg.close();
        }
    }
}
